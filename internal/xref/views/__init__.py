"""Shows the C, the Python and the Go side by side, on a terminal or as a site."""
