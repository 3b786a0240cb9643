"""Rewrites stale line numbers, and no other byte."""

import difflib
import io
import os
from collections.abc import Iterator

from internal.audit.tree import Audit, GoFile
from internal.errors import UsageError
from internal.files import replace_file


def fixed_source(file: GoFile) -> bytes:
    source = bytearray(file.source)
    # From the end, so that a number that changes length does not move those still to do.
    for finding in reversed(file.findings):
        if finding.fix is not None:
            source[finding.citation.digits] = b"%d" % finding.fix
    return bytes(source)


def apply_fixes(audit: Audit) -> None:
    for file in audit.files:
        if (fixed := fixed_source(file)) != file.source:
            if file.path.read_bytes() != file.source:
                raise UsageError(f"{file.path} changed during the audit, and was left alone")
            replace_file(file.path, fixed)


def diff(audit: Audit) -> Iterator[bytes]:
    """A patch that `git apply` or `patch -p1` takes at the top of the tree."""
    for file in audit.files:
        before, after = (io.BytesIO(text).readlines() for text in (file.source, fixed_source(file)))
        # A tab ends a name that has spaces in it.
        name = os.fsencode(file.name) + (b"\t" if " " in file.name else b"")
        for line in difflib.diff_bytes(
            difflib.unified_diff, before, after, b"a/" + name, b"b/" + name
        ):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"
