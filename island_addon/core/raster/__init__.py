"""Grids of float32, and what can be done with any of them."""
