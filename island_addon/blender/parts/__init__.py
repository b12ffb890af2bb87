"""The data-blocks that a terrain owns."""
