"""Interactive graph views: what to draw, where, and the page that pyvis makes of it."""
