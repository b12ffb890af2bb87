"""Materials and their node trees."""
