"""Users' own SPARQL: the killable worker, its limits, error positions and examples."""
