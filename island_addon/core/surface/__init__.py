"""What covers the land, and its colours."""
