"""Tells notes from other text, and reads their attributions, prefixes and references."""
