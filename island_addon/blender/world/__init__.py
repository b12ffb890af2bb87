"""Endless worlds in the scene."""
