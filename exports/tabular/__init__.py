"""Rows as terminal tables, markdown, CSV and JSON."""
