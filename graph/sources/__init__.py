"""Finding, fetching and reading each kind of input."""
