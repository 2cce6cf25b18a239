"""What moving from one version to another gains, breaks and loses."""
