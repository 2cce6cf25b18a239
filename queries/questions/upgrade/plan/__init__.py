"""The upgrade as a plan that can be followed, hop by hop."""
