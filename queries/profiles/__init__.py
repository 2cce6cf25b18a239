"""What the page of each kind of thing tells, as records. One module for each kind."""
