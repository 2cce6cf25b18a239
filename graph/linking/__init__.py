"""What joins notes to each other, and to the things that they name."""
