"""What each change, entry and release is about, as records for the RDF writers."""
