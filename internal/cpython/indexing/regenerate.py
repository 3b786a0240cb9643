"""Rebuilds the index from a CPython checkout."""

from pathlib import Path

from internal import pin
from internal.cpython.ctext import is_pinned, read_checkout
from internal.cpython.index import FILES, INDEX_PATH, Index, dumps, load_index
from internal.cpython.indexing.cparse import build_index
from internal.errors import UsageError
from internal.files import replace_file


def regenerate(checkout: Path, output: Path) -> Index:
    """Other C than the pin's is refused until `internal/pin.py` names another version."""
    texts = read_checkout(checkout)
    if absent := [file for file in FILES if file not in texts]:
        raise UsageError(f"{checkout} has no {' or '.join(absent)}")
    if INDEX_PATH.exists() and load_index().version == pin.VERSION:
        for file, text in texts.items():
            if file in load_index().files and not is_pinned(file, text):
                raise UsageError(
                    f"{checkout / file} is not CPython {pin.VERSION}'s (its hash differs); "
                    "to move the pin, first change VERSION in internal/pin.py"
                )
    index = build_index(texts)
    replace_file(output, dumps(index).encode())
    return index
