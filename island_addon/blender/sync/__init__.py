"""Keeps meshes in step with their settings."""
