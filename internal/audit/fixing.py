"""Rewrites stale line numbers, and no other byte."""

import difflib
import io
import os
from collections.abc import Iterator
from itertools import groupby

from attrs import evolve

from internal.audit.tree import Audit
from internal.errors import UsageError
from internal.files import replace_file
from internal.gotree.source import GoFile


def fixed_sources(audit: Audit) -> Iterator[tuple[GoFile, bytes]]:
    """Each file that has something to fix, and what it should hold."""
    fixable = (fault for fault in audit.faults if fault.judgement.fix)
    for file, faults in groupby(fixable, lambda fault: fault.file):
        source = bytearray(file.source)
        # From the end, so that a number that changes length does not move those still to do.
        for fault in reversed(list(faults)):
            source[fault.citation.digits] = str(fault.judgement.fix).encode()
        yield file, bytes(source)


def apply_fixes(audit: Audit) -> tuple[Audit, list[str]]:
    """Fix every file that can be, and say of each other one why it was left as it was."""
    fixed, failures = set(), []
    for file, source in fixed_sources(audit):
        try:
            check_is_ours(file, audit)
            check_is_unchanged(file)
            replace_file(file.path, source)
        except UsageError as error:
            failures.append(str(error))
        else:
            fixed.add(file)
    return evolve(audit, fixed=frozenset(fixed)), failures


def check_is_ours(file: GoFile, audit: Audit) -> None:
    """A link to one of the tree's own Go files was read under that file's name, and is not here."""
    if file.path != audit.port.root and file.path.is_symlink():
        raise UsageError(f"{file.path} was not fixed: it is a link to {file.path.resolve()}")


def check_is_unchanged(file: GoFile) -> None:
    try:
        is_unchanged = file.path.read_bytes() == file.source
    except OSError:
        is_unchanged = False
    if not is_unchanged:
        raise UsageError(f"{file.path} was not fixed: it changed during the audit")


def patch(audit: Audit) -> tuple[bytes, list[str]]:
    """The fixes for `git apply` or `patch -p1` at the top of the tree, and what they leave out."""
    lines: list[bytes] = []
    failures = []
    for file, source in fixed_sources(audit):
        try:
            check_is_ours(file, audit)
        except UsageError as error:
            failures.append(str(error))
        else:
            lines += diff(file, source)
    return b"".join(lines), failures


def diff(file: GoFile, source: bytes) -> Iterator[bytes]:
    before, after = (io.BytesIO(text).readlines() for text in (file.source, source))
    # A tab ends a name that has spaces in it.
    name = os.fsencode(file.name) + (b"\t" if " " in file.name else b"")
    for line in difflib.diff_bytes(difflib.unified_diff, before, after, b"a/" + name, b"b/" + name):
        yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
