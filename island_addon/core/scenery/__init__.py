"""What turns finished land into a place: water surfaces, daylight and viewpoints."""
