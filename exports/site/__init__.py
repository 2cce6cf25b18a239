"""The graph as a static site, made of the explorer's own pages."""
