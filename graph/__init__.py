"""From release notes to linked changes to RDF on disk."""
