"""Moves arrays in and out of meshes and curves."""
