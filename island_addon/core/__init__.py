"""Terrain from settings, in numpy alone. Nothing here imports bpy."""
