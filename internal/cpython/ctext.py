"""Finds the text of the pinned C. The project holds none of it, so it may well be absent."""

import hashlib
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from internal import pin
from internal.cpython.index import FILES, GENOBJECT, load_index
from internal.errors import UsageError
from internal.files import user_cache
from internal.streams import complain

ENVIRONMENT_VARIABLE = "GENMIRROR_CPYTHON"
OPTION_HELP = (
    f"a CPython {pin.VERSION} checkout (default: ${ENVIRONMENT_VARIABLE}, "
    "then what 'genmirror xref fetch' downloaded)"
)
HOW_TO_GET = (
    f"To see the C, run 'genmirror xref fetch', or name a CPython {pin.VERSION} checkout "
    f"with --cpython DIR or {ENVIRONMENT_VARIABLE}."
)
MOST_NAMED = 4

type CText = Mapping[str, tuple[str, ...]]
"""The lines of each C file at hand: line 387 is `text[GENOBJECT][386]`."""


def find_c_text(checkout: Path | None = None) -> CText:
    """The C from `checkout`, the environment or the cache, checked against the pin's hashes.

    It may lack any file. A checkout that was named is an error unless its genobject.c is the pin's.
    """
    if checkout is not None:
        return read_pinned(checkout)
    if named := os.environ.get(ENVIRONMENT_VARIABLE):
        try:
            return read_pinned(Path(named))
        except UsageError as error:
            raise UsageError(f"{ENVIRONMENT_VARIABLE}: {error}") from None
    return read_cache()


def read_cache() -> CText:
    """A damaged file counts as absent, so that fetching again is the cure."""
    texts = read_present(cache_directory())
    return {file: split_lines(text) for file, text in texts.items() if is_pinned(file, text)}


def cache_directory() -> Path:
    return user_cache() / f"cpython-{pin.VERSION}"


def read_pinned(checkout: Path) -> CText:
    """Any other file that is absent, or is not the pin's, is left out with a warning."""
    texts = read_checkout(checkout)
    different = [file for file, text in texts.items() if not is_pinned(file, text)]
    if GENOBJECT in different:
        raise UsageError(
            f"{checkout / GENOBJECT} is not CPython {pin.VERSION}'s (its hash differs); "
            "'genmirror xref drift DIR' shows what changed"
        )
    absent = [file for file in FILES if file not in texts]
    for fault, files in (("lacks", absent), (f"differs from {pin.VERSION} in", different)):
        if files:
            complain(f"warning: {checkout} {fault} {some_of(files)}, so that C is not shown")
    return {file: split_lines(text) for file, text in texts.items() if file not in different}


def some_of(files: Sequence[str]) -> str:
    rest = len(files) - MOST_NAMED
    return ", ".join(files[:MOST_NAMED]) + (f" and {rest} more" if rest > 0 else "")


def read_checkout(checkout: Path) -> dict[str, str]:
    """The C files of a checkout of any version. Only genobject.c has to be there."""
    if not checkout.is_dir():
        raise UsageError(f"{checkout} is not a directory")
    texts = read_present(checkout)
    if GENOBJECT not in texts:
        raise UsageError(f"{checkout} is not a CPython checkout: it has no {GENOBJECT}")
    return texts


def read_present(directory: Path) -> dict[str, str]:
    """Line endings are normalized, so a checkout made on Windows has the same hashes."""
    try:
        return {
            file: (directory / file).read_text(encoding="utf-8-sig", errors="replace")
            for file in FILES
            if (directory / file).is_file()
        }
    except OSError as error:
        raise UsageError(f"cannot read {error.filename}: {error.strerror}") from None


def is_pinned(file: str, text: str) -> bool:
    return sha256(text) == load_index().files[file].sha256


def sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def split_lines(text: str) -> tuple[str, ...]:
    """Lines as a compiler counts them: `str.splitlines` would also break at a form feed."""
    return tuple(text.removesuffix("\n").split("\n"))
