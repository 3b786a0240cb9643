"""Rewrites stale line numbers, and no other byte."""

import io
import os
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby

from attrs import frozen

from internal.errors import UsageError
from internal.files import replace_file
from internal.gotree.findings import Findings, Judged
from internal.gotree.source import GoFile
from internal.gotree.statements import WrongAnchor

CONTEXT = 3


@frozen
class Outcome:
    """What was found, and what was done about it."""

    found: Findings
    rewritten: frozenset[GoFile] = frozenset()
    failures: tuple[str, ...] = ()
    """Why each other file that needs fixing was left as it was."""

    @property
    def faults(self) -> list[Judged | WrongAnchor]:
        """The citations and anchors that were wrong when they were read."""
        wrong = (judged for judged in self.found.citations if judged.judgement.verdict.is_wrong)
        return [*wrong, *self.found.anchors]

    @property
    def wrong(self) -> int:
        """How many of the faults were not fixed."""
        return sum(not self.is_fixed(fault) for fault in self.faults)

    def is_fixed(self, fault: Judged | WrongAnchor) -> bool:
        return fault.is_fixable and fault.file in self.rewritten


def fixed_sources(found: Findings) -> Iterator[tuple[GoFile, bytes]]:
    """Each file that has something to fix, and what it should hold."""
    edits: defaultdict[GoFile, list[tuple[int, int, bytes]]] = defaultdict(list)
    for file, digits, fix in (
        *((fault.file, fault.citation.digits, fault.judgement.fix) for fault in found.flagged),
        *((wrong.file, wrong.anchor.digits, wrong.anchor.fix) for wrong in found.anchors),
    ):
        if fix:
            edits[file].append((digits.start, digits.stop, str(fix).encode()))
    for file in filter(edits.__contains__, found.port.files):
        pieces, position = [], 0
        for start, stop, numbers in sorted(edits[file]):
            pieces += [file.source[position:start], numbers]
            position = stop
        yield file, b"".join([*pieces, file.source[position:]])


def apply_fixes(found: Findings) -> Outcome:
    """A file's citations and anchors change in one write, so they never disagree."""
    rewritten, failures = set(), []
    for file, source in fixed_sources(found):
        if failure := why_not_ours(file, found) or why_changed(file):
            failures.append(failure)
            continue
        try:
            replace_file(file.path, source)
            rewritten.add(file)
        except UsageError as error:
            failures.append(str(error))
    return Outcome(found, frozenset(rewritten), tuple(failures))


def why_not_ours(file: GoFile, found: Findings) -> str | None:
    """A symbolic link is not fixed, since it leads out of the tree.

    A link to another of the tree's files does not get here: that file is read under its own name.
    """
    if file.path != found.port.root and file.path.is_symlink():
        return f"{file.path} was not fixed: it is a link to {file.path.resolve()}"
    return None


def why_changed(file: GoFile) -> str | None:
    try:
        is_unchanged = file.path.read_bytes() == file.source
    except OSError:
        is_unchanged = False
    return None if is_unchanged else f"{file.path} was not fixed: it changed during the audit"


def patch(found: Findings) -> tuple[bytes, Outcome]:
    """The fixes for `git apply` or `patch -p1` at the top of the tree."""
    lines: list[bytes] = []
    failures = []
    for file, source in fixed_sources(found):
        if failure := why_not_ours(file, found):
            failures.append(failure)
            continue
        # A tab ends a name that has spaces in it.
        name = os.fsencode(file.name) + (b"\t" if " " in file.name else b"")
        lines.append(b"--- a/%b\n+++ b/%b\n" % (name, name))
        for line in hunks(io.BytesIO(file.source).readlines(), io.BytesIO(source).readlines()):
            lines.append(line if line[-1:] == b"\n" else line + b"\n\\ No newline at end of file\n")
    return b"".join(lines), Outcome(found, failures=tuple(failures))


def hunks(before: Sequence[bytes], after: Sequence[bytes]) -> Iterator[bytes]:
    """A fix never adds or removes a line, so this needs none of difflib's quadratic matching."""
    changed = {n for n, line in enumerate(before) if line != after[n]}
    shown = {n + offset for n in changed for offset in range(-CONTEXT, CONTEXT + 1)}
    for is_shown, run in groupby(range(len(before)), shown.__contains__):
        if not is_shown:
            continue
        hunk = list(run)
        yield b"@@ -%d,%d +%d,%d @@\n" % ((hunk[0] + 1, len(hunk)) * 2)
        for is_changed, part in groupby(hunk, changed.__contains__):
            numbers = list(part)
            yield from ((b"-" if is_changed else b" ") + before[n] for n in numbers)
            yield from (b"+" + after[n] for n in numbers if is_changed)
