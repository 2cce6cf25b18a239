"""Where SPARQL runs: the local index, an endpoint, and the killable worker."""
