"""`build`, `open` and `Graph`, which `relgraph` exports."""
