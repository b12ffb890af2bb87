"""Endless worlds, in chunks that are pure functions of the settings and their coordinates."""
