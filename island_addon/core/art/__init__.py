"""Art direction: guides that steer the land, and layers of work done by hand."""
