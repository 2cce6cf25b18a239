"""Changes by their words, or by the symptom that they cure."""
