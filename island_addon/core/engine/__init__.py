"""Deferred calls, their cache, slow work in steps, and random streams."""
