"""What an island keeps in the .blend."""
