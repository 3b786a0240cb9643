"""`genmirror port`: the mirror as a Go module, with tests that replay recordings of the Python."""
