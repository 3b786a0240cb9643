"""Comparing another Python implementation with CPython, and saying what to fix first.

Each of these imports only from those above it:

- `suite/`: the scenarios, with what each prints on CPython and what it needs.
- `running/`: running a program on an implementation, and judging its output.
- `diagnosis/`: from failures to their likely causes.
- `report/`: what `genmirror conform` found, against a baseline and in each format.
- `diff/`: `genmirror diff`, which compares one program of the user's.

`selection.py` applies the command's filters, and `record.py` writes down what CPython prints.
"""
