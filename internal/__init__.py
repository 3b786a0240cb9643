"""What the packages and the command share. Nothing here is public."""
