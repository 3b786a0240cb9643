"""Refuses to load the library when a module of the user's has the name of one of its packages.

`objects` and `vm` run this file by its path, since `internal` may be the very name that is taken.
"""

import os
from importlib.util import find_spec

ROOT = os.path.dirname(os.path.dirname(__file__))

for name in ("objects", "internal"):
    spec = find_spec(name)
    ours = os.path.realpath(os.path.join(ROOT, name, "__init__.py"))
    if spec and not (spec.origin and os.path.realpath(spec.origin) == ours):
        theirs = next(iter(spec.submodule_search_locations or ()), spec.origin)
        raise ImportError(
            f"genmirror needs its own package {name!r}, but {theirs} has taken that name. "
            "Rename it, or use 'genmirror run', which keeps the two apart.",
            name=name,
        )
