"""The Blender side: properties in, meshes out."""
