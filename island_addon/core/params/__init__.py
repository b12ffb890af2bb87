"""Every parameter, and the files that hold them."""
