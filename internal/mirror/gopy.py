"""What gopy calls each C function: in its documentation, and in its code.

`data/gopy-symbols.tsv` is model-labelled from reading the commits that it names. gopy was not run.
"""

import csv
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from attrs import frozen

DOCUMENTED = {
    "PyGen_Type": "objects.Generator",
    "_PyGenObject": "objects.Generator",
    "gen_send_ex2": "vm.GenSendEx",
    "gen_send": "objects.GeneratorSend",
    "gen_throw": "objects.GeneratorThrow",
    "gen_close": "objects.GeneratorClose",
    "gen_close_iter": "vm.GenClose",
    "_PyGen_Finalize": "objects.Generator.Finalize",
    "gen_dealloc": "objects.Generator.Finalize",
}


@frozen
class GoName:
    documented: str | None = None
    actual: str | None = None
    file: str | None = None
    note: str = ""


BORROWED = {
    "PyErr_Restore": GoName("vm.SetException", "pyerrors.Raise", note="the nearest counterpart"),
    "PyExc_GeneratorExit": GoName("objects.GeneratorExit", "ErrGeneratorExit"),
}
"""Documented names for things that genobject.c uses and does not define."""


def go_name(c_symbol: str) -> GoName:
    """Every field is empty for a symbol that the table does not have."""
    return load_names().get(c_symbol) or GoName(DOCUMENTED.get(c_symbol))


@cache
def load_names() -> Mapping[str, GoName]:
    text = (Path(__file__).parent / "data/gopy-symbols.tsv").read_text(encoding="utf-8")
    names = dict(BORROWED)
    for row in csv.DictReader(text.splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        actual, file = (None if row[key] == "-" else row[key] for key in ("go_symbol", "go_file"))
        names[row["c_symbol"]] = GoName(DOCUMENTED.get(row["c_symbol"]), actual, file, row["note"])
    return names
