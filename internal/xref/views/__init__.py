"""Shows the C, the Python and the Go level with each other, on a terminal or as a site."""
