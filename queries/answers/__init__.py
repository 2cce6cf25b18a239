"""What all questions share: their declaration, parameters, answer and side tables."""
