"""Names, and how to spot them in a text: SIGs, components, gates, flags and modules."""
