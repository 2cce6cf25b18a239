"""Reads git histories, and keeps a clone."""
