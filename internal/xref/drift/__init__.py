"""Compares another release of CPython with the pin: `genmirror xref drift`."""
