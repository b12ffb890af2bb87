"""Elevation files of every kind, as heights on a grid."""
