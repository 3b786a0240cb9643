"""Comparing another Python implementation with CPython, and saying which C lines to look at."""
