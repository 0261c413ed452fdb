"""Fire on the ground and in objects."""
