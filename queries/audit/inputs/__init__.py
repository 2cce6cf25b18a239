"""Reads a cluster's files into what they use. Nothing here knows the graph."""
