"""What the user places on the land: one file a kind."""
