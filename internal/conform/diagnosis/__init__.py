"""From failures to their likely causes."""
