"""Decides what an upgrade does to each API, flag, gate, field and metric."""
