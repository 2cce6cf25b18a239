"""From sources to records, to linked and annotated changes, to RDF on disk."""
