"""Fixes that skipped a line: a newer one, or an older one that was still supported."""
