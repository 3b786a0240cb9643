"""Phrases and plain tables that the commands share."""

from collections.abc import Iterable, Sequence


def count(number: int, noun: str, spec: str = ",") -> str:
    """`1 frame`, `1,200 frames`. `spec` is the number's format."""
    return f"{number:{spec}} {noun}{'' if number == 1 else 's'}"


def listing(items: Iterable[object], conjunction: str = "and") -> str:
    """`a`, `a and b`, `a, b and c`."""
    *others, last = map(str, items)
    return f"{', '.join(others)} {conjunction} {last}" if others else last


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    """A table as lines. Unlike rich's, it is never wrapped or cut, so that it can be searched."""
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return ["  ".join(map(str.ljust, row, widths, strict=True)).rstrip() for row in rows]
