"""Templates, styles, scripts and charts."""
