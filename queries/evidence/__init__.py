"""Does this version hold this change? A provider for each source, and one function that decides."""
