"""Links what a git history contains, and joins that to the notes."""
