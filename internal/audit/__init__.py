"""Checks a Go tree's citations and anchors against the pinned C.

`verdicts` judges a citation, with the help of `hints`. `statements` checks the anchors, and
`uncited` finds what is left to port. `tree` does all three for a directory. `fixing` rewrites stale
numbers, and `text` and `as_json` give the outcome.
"""
