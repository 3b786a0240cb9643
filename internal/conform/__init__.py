"""Comparing another Python implementation with CPython, and saying what to fix first.

The programs that it runs are in `internal/scenarios/`. Each of these imports only from those above
it:

- `running/`: running a program on an implementation, and judging its output.
- `diagnosis/`: from failures to their likely causes.
- `report/`: what `genmirror conform` found, against a baseline and in each format.
- `diff/`: `genmirror diff`, which compares one program of the user's.

`selection.py` applies the command's filters, and `record.py` writes down what CPython prints.
"""
