"""Fits few triangles to a heightfield."""
