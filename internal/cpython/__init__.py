"""What is known of the pinned C, which is the release of CPython that `internal/pin.py` names.

The *perimeter* is the C that genmirror mirrors or describes: genobject.c, and the definitions that
`data/perimeter.toml` lists. `index` holds facts about that C, and `indexing` works them out from a
checkout. The project holds none of the C's text: `ctext` finds a copy, and `fetch` downloads one.
"""
