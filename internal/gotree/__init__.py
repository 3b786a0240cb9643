"""Reads a port's Go, says which of it stands for which C, and finds what is wrong or missing.

A port ties itself to the C with the same citations and anchors as the mirror (`internal.mirror`).

Reading: `files` finds the Go files, `syntax` parses one, `citations` and `anchors` read its
comments, and `source` holds the result. `port` joins that to the index of the C. `option` is the
`--port DIR` that several commands take.

Judging: `verdicts` judges a citation, with the help of `hints`. `statements` checks the anchors,
and `uncited` finds what is left to port. `findings` does all three.
"""
