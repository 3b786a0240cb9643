"""A three-way merge of a Go file, in which the moving of the C's lines is no change.

The numbers in the base and in the port's file are first moved to where the new file has them, and
the padding before each anchor is taken out. What differences are left go to `git merge-file`.
"""

import re
import subprocess
from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher
from pathlib import Path
from tempfile import TemporaryDirectory

from internal.errors import UsageError
from internal.port.into.editing import aligned, decoded, encoded

# `C:209-210, 215` in an anchor, or `genobject.c:387` in any comment.
PLACE = re.compile(r"(?:([\w.]+\.[ch])|(?<=//)\s?C):(\d{1,9}(?:(?:-|, ?)\d{1,9})*)\b")
CITATION = re.compile(r"// CPython: \S*?([\w.]+\.[ch]):\d")
CONFLICT = re.compile(r"^<{7} ", re.MULTILINE)
SIDES = ("yours", "base", "genmirror")
MOST_CONFLICTS = 127
"""`git merge-file` exits with the number of conflicts up to this, and above it if it fails."""


def merge(base: str, yours: str, new: str) -> str:
    if yours in (base, new) or base == new:
        return new if yours == base else yours
    base, yours, new = (aligned(text, padded=False) for text in (base, yours, new))
    moves = Moves(base, new)
    base, yours = moves.applied_to(base), moves.applied_to(yours)
    return aligned(yours if base == new else merge_file(yours, base, new))


def merge_file(*texts: str) -> str:
    with TemporaryDirectory() as folder:
        for side, text in zip(SIDES, texts, strict=True):
            Path(folder, side).write_bytes(encoded(text))
        try:
            command = ["git", "merge-file", "--stdout", "--diff3", *SIDES]
            ran = subprocess.run(command, cwd=folder, capture_output=True)
        except FileNotFoundError:
            raise UsageError("merging your edits needs git, which is not on the path") from None
    if not (0 <= ran.returncode <= MOST_CONFLICTS and ran.stdout):
        raise UsageError(f"git merge-file failed: {decoded(ran.stderr).strip()}")
    return decoded(ran.stdout)


def has_only_moved(base: str, new: str) -> bool:
    sides = (aligned(text, padded=False).split("\n") for text in (base, new))
    return list(map(masked, next(sides))) == list(map(masked, next(sides)))


def conflict_lines(text: str) -> list[int]:
    return [text.count("\n", 0, found.start()) + 1 for found in CONFLICT.finditer(text)]


def cited_lines(text: str) -> Iterator[tuple[str, str, str]]:
    """Each line, after the last citation so far and its C file, which anchors do not name."""
    citation = c_file = ""
    for line in text.split("\n"):
        if found := CITATION.search(line):
            citation, c_file = line, found[1]
        yield citation, c_file, line


def places(line: str) -> list[re.Match[str]]:
    return list(PLACE.finditer(line, line.index("//"))) if "//" in line else []


def masked(line: str) -> str:
    return with_numbers(line, [""] * len(places(line)))


def with_numbers(line: str, numbers: list[str]) -> str:
    for place, new in reversed(list(zip(places(line), numbers, strict=True))):
        line = line[: place.start(2)] + new + line[place.end(2) :]
    return line


class Moves:
    """Where the C's lines have gone, going by the Go that is the same but for its numbers."""

    def __init__(self, base: str, new: str) -> None:
        self.lines: dict[tuple[str, str], str] = {}
        self.places: dict[tuple[str, str], str] = {}
        self.shifts: defaultdict[str, dict[int, int]] = defaultdict(dict)
        old_lines, new_lines = list(cited_lines(base)), new.split("\n")
        self.new_only = set(new_lines) - set(base.split("\n"))
        sides = [masked(line) for *_, line in old_lines], list(map(masked, new_lines))
        for old_start, new_start, size in SequenceMatcher(
            None, *sides, False
        ).get_matching_blocks():
            for step in range(size):
                _, c_file, line = old_lines[old_start + step]
                self.note(c_file, line, new_lines[new_start + step])

    def note(self, c_file: str, old_line: str, new_line: str) -> None:
        self.lines[c_file, old_line] = new_line
        for old, new in zip(places(old_line), places(new_line), strict=True):
            self.places[old[1] or c_file, old[2]] = new[2]
            first, moved = (int(re.split(r"\D", place[2])[0]) for place in (old, new))
            self.shifts[old[1] or c_file][first] = moved - first

    def applied_to(self, text: str) -> str:
        # A line stays if it is new already, or if its citation is, as after `audit --fix`.
        return "\n".join(
            line if self.new_only & {citation, line} else self.moved_line(c_file, line)
            for citation, c_file, line in cited_lines(text)
        )

    def moved_line(self, c_file: str, line: str) -> str:
        numbers = [self.moved(place[1] or c_file, place[2]) for place in places(line)]
        return self.lines.get((c_file, line)) or with_numbers(line, numbers)

    def moved(self, c_file: str, numbers: str) -> str:
        """A number that only the port has written moves as the nearest known one does."""
        shifts = self.shifts[c_file]

        def shifted(number: re.Match[str]) -> str:
            nearest = min(shifts, key=lambda known: abs(known - int(number[0])), default=0)
            return str(int(number[0]) + shifts.get(nearest, 0))

        return self.places.get((c_file, numbers)) or re.sub(r"\d+", shifted, numbers)
