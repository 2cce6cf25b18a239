"""Weighs what the sources say of each thing into one lifecycle: a phase for each run of lines."""
