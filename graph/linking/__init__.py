"""What joins notes to each other: backports, reverts and the user's corrections."""
