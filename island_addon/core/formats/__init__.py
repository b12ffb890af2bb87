"""Files for game engines, written with numpy and the standard library."""
