"""The correspondence between CPython's C, the mirror and gopy's Go.

`index` holds facts about the pinned C, `anchors` reads the mirror's citations of it, `gopy` has the
Go names, and `ctext` finds the C's text where the user has it. `table` joins the first three.
"""
