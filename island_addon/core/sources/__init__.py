"""What a terrain starts from."""
