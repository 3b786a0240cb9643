"""Holds the mirror, and the tables in the docs, to the index: `genmirror xref check`."""
