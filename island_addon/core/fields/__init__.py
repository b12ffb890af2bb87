"""Gaussian random fields on plain arrays."""
