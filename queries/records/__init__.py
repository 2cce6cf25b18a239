"""Typed loaders of what the graph holds. Each .rq file lies beside its caller."""
