"""`genmirror xref`: the correspondence between CPython's C, the mirror and the Go.

`lookup` finds a definition by one of its `terms`, `columns` gathers its code in each language, and
`views` shows that. `checking` holds the mirror to the index of the C, and `drift` compares another
release of CPython with the pinned one.
"""
