"""Reads the references that tell when APIs, flags, gates and metrics came and went."""
