"""The stored graph, its migrations, and the caches derived from it."""
