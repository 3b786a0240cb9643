"""`genmirror xref check`: checks the mirror, and the tables in the docs, against the index."""
