"""`genmirror xref prove`: shows that each mirrored function does what its C does.

The C is lowered to Python's syntax (`lowering`), so that one interpreter can run both sides. It
runs them on symbols (`terms`), and records what each does to the rest of the program (`state`).
A test of an unknown value splits the run into two cases (`facts`). In every case the two records
must be the same (`prover`). `rules.toml` says what CPython's API and the runtime mean, and `calls`
how an error that is pending in the C becomes one that is returned in the mirror. `record` keeps
the results for the tools that have no C.
"""
