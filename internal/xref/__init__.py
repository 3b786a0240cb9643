"""`genmirror xref`: the correspondence between CPython's C, the mirror and the Go.

`lookup` finds a definition by one of its `terms`, `sources` gathers its code in each of the
`columns`, and `views` shows that. `runtime` does the same for the names that a port supplies.
`checking` compares the mirror's comments with the index of the C, and `proof` compares its
behaviour with the C itself. `drift` compares another release of CPython with the pinned one.
`internal.mirror` says what a citation, an anchor, an excuse and a part are.
"""
