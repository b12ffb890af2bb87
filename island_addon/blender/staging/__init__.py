"""Cameras, light and the 3D views."""
