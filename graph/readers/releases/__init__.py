"""Finds where each release starts, and its date."""
