"""Edits made by hand to a mesh, as arrays."""
