"""Builds the index from CPython's source: `genmirror xref index`."""
