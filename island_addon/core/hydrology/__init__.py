"""Where water goes: routing, depressions, lakes and rivers."""
