"""Decides what an upgrade does to each API, flag, gate, field, metric and node in use."""
