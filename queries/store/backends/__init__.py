"""Where relgraph's own queries run: the local index, or a triple store."""
