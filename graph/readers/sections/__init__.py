"""Reads the sections that are not lists of changes: CVEs, dependencies and known issues."""
