"""Gives a verdict to each thing that the files use."""
