"""What an upgrade breaks in a cluster's own files."""
