"""The vocabulary, and writers that turn records into triples and decide nothing."""
