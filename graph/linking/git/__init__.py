"""Links what a git history holds, and joins that to the notes."""
