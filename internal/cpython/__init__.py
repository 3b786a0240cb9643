"""What is known of the pinned C: its index, and where to find its text."""
