"""What water and gravity do to the land."""
