"""Comparing another Python implementation with CPython, and saying what to fix first.

The programs that it runs, the scenarios, are in `internal/scenarios/`, whose `needs.py` says what a
need and a probe are. A *step* is one line that a scenario prints, with the work that led to it. A
*cause* is one thing to fix, such as a missing feature or some lines of the C, together with the
failures that fixing it would mend.

Each of these imports only from those above it:

- `running/`: running a program on an implementation, and judging its output.
- `diagnosis/`: from failures to their likely causes.
- `report/`: what `genmirror conform` found, against a baseline and in each format.
- `diff/`: `genmirror diff`, which compares one program of the user's.

`selection.py` applies the command's filters, and `record.py` writes down what CPython prints.
"""
