"""The mirror's own source, read once into typed records that every tool shares.

Comments tie the mirror to the C. A *citation* stands above a function, a class or an assignment,
and names the C definition that it mirrors. An *anchor* ends the first line of a statement, a field
or a table's row, and gives the C lines that it stands for. An *invariant* restates one of the C's
asserts. Whatever has no line in the C is marked as *ours*:

    # CPython: Objects/genobject.c:387 gen_close
    def GeneratorClose(gen):
        if gen.gi_frame_state is FRAME_CREATED:  # C:391
            tstate = _PyThreadState_GET()  # ours: why
            # invariant: tstate is not None  # C:392

A statement that has an anchor is *anchored*, and so is the C that it stands for. C that the mirror
leaves out on purpose is *excused*: `data/excuses.toml` gives the reason. Some C functions take
several Python functions to mirror. One cites the line of the C's name, and each of the others is a
*part*, which cites the label or the line where its share of the C begins.

`load_mirror()` gives the records. `syntax` has helpers for their syntax trees, and `table` joins
them with the index of the C, the reasons for leaving some of it out, and gopy's names.
"""

from internal.mirror.reading import (
    INVARIANT,
    PACKAGES,
    ROOT,
    load_mirror,
    mirror_paths,
    parse_mirror,
    read_texts,
    runtime_paths,
)
from internal.mirror.records import Anchor, Cited, Invariant, Mirror, MirrorFunction, Ours, Problem
from internal.mirror.source import Source, Untranslatable, parse_source

__all__ = [
    "INVARIANT",
    "PACKAGES",
    "ROOT",
    "Anchor",
    "Cited",
    "Invariant",
    "Mirror",
    "MirrorFunction",
    "Ours",
    "Problem",
    "Source",
    "Untranslatable",
    "load_mirror",
    "mirror_paths",
    "parse_mirror",
    "parse_source",
    "read_texts",
    "runtime_paths",
]
