"""The API. `relgraph` exports the part that is promised; the front ends use the rest too."""
