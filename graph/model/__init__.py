"""The records that sources give, and the names in them: versions, tags, commits and APIs."""
