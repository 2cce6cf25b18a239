"""The ready-made questions: one module each, with its SPARQL in a .rq file beside it."""
