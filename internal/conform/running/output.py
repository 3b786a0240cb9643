"""A program's output as text: decoding it, comparing it and showing it safely."""

import difflib
import re
from collections.abc import Sequence
from itertools import zip_longest

from attrs import frozen

MOST_DIFF_LINES = 40
LOG_LINES = 5
"""How many lines to show from each end of a long log."""
ADDRESS = re.compile(r"(?<= at 0x)[0-9a-fA-F]+")
UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


def decode(data: bytes) -> str:
    """Windows' line ends count as newlines, whichever system we are on."""
    return re.sub(r"(?<!\r)\r+\n", "\n", data.decode("utf-8", "backslashreplace"))


def without_addresses(text: str) -> str:
    """Blank out the addresses in reprs, which change from run to run."""
    return ADDRESS.sub("...", text)


def visible(text: str) -> str:
    """Spell out the characters that would drive a terminal, or that XML forbids."""
    return UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], text)


def split_lines(text: str) -> list[str]:
    """Lines with their endings. Only a newline ends one, as when steps are counted."""
    return re.findall(r".*\n|.+", text)


def first_difference(expected: str, actual: str) -> int | None:
    """The index of the first line that differs, or that only one side has."""
    pairs = zip_longest(split_lines(expected), split_lines(actual))
    return next((index for index, (left, right) in enumerate(pairs) if left != right), None)


def display(line: str) -> str:
    """One line of output, fit to show."""
    text = visible(line.removesuffix("\n"))
    if len(text) > 400:
        return f"{text[:400]}... ({len(text):,} characters)"
    return text if line.endswith("\n") else f"{text} (no newline)"


@frozen
class DiffLine:
    mark: str
    """A space for a line that both printed, `-` for only expected, and `+` for only actual."""
    text: str


def align(left: list[str], right: list[str]) -> Sequence[tuple[str, int, int, int, int]]:
    """Pair outputs of equal length line by line. difflib could match up different steps' lines."""
    if len(left) != len(right):
        return difflib.SequenceMatcher(None, left, right).get_opcodes()
    tags = (
        "equal" if ours == theirs else "replace" for ours, theirs in zip(left, right, strict=True)
    )
    return [(tag, index, index + 1, index, index + 1) for index, tag in enumerate(tags)]


def diff_lines(expected: str, actual: str) -> list[DiffLine]:
    left, right = split_lines(expected), split_lines(actual)
    hidden, right = len(right[MOST_DIFF_LINES:]), right[:MOST_DIFF_LINES]
    lines: list[DiffLine] = []
    for tag, i, j, k, m in align(left, right):
        lines += [DiffLine(" " if tag == "equal" else "-", display(line)) for line in left[i:j]]
        if tag != "equal":
            lines += [DiffLine("+", display(line)) for line in right[k:m]]
    return lines + [DiffLine("+", f"... and {hidden:,} more lines")] * bool(hidden)


def lines_at(index: int, expected: Sequence[str], actual: Sequence[str]) -> list[DiffLine]:
    return [
        DiffLine(mark, display(lines[index]) if index < len(lines) else "(no more output)")
        for mark, lines in (("-", expected), ("+", actual))
    ]


def excerpt(data: bytes) -> list[str]:
    """Both ends of a log: Go says what went wrong at the start, and Python at the end."""
    lines = [display(line) for line in split_lines(decode(data).rstrip() + "\n") if line.strip()]
    if (hidden := len(lines) - 2 * LOG_LINES) > 1:
        lines[LOG_LINES:-LOG_LINES] = [f"... {hidden:,} more lines"]
    return lines
