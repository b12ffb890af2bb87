"""What is done to eroded land: terraces, shore, reef and summit."""
