"""Checks a Go tree's citations of `Objects/genobject.c` against the index.

`citations` reads them, `verdicts` judges each, `tree` does both for a directory, `fixing` rewrites
stale numbers, and `report` prints the outcome.
"""
