"""Text in, records out. dialects/ has the changelog styles, and the rest is what they share."""
