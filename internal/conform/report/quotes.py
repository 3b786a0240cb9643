"""Quoting suspect lines: from the C if it is at hand, or else from the mirror."""

from collections.abc import Mapping, Sequence

from attrs import frozen

from internal.conform.diagnosis.places import Place
from internal.cpython.ctext import CText
from internal.mirror import load_mirror
from internal.wording import count

MOST_LINES = 10


@frozen
class Row:
    number: int | None
    """None for a remark of ours, such as the mark of a gap."""
    text: str


@frozen
class Quote:
    caption: str | None
    """Says so when the lines are the mirror's."""
    rows: Sequence[Row]


def numbered(lines: Mapping[int, str]) -> list[Row]:
    """Without their common margin, and with each gap and a cut marked."""
    numbers = sorted(lines)[:MOST_LINES]
    margin = min(len(lines[n]) - len(lines[n].lstrip()) for n in numbers if lines[n].strip())
    rows: list[Row] = []
    for number in numbers:
        if rows and number - 1 not in lines:
            rows.append(Row(None, "..."))
        rows.append(Row(number, lines[number][margin:].rstrip()))
    if cut := len(lines) - len(numbers):
        rows.append(Row(None, f"... and {count(cut, 'more line')}"))
    return rows


def quote(place: Place, c_text: CText) -> Quote:
    if place.file in c_text:
        return Quote(None, numbered({n: c_text[place.file][n - 1] for n in place.lines}))
    source = place.mirror.source
    statements = (load_mirror().at(place.file, line)[0] for line in place.lines)
    anchors = (anchor for function, anchor in statements if function.source is source)
    lines = {n: source.lines[n - 1] for a in anchors for n in range(a.line, a.end_line + 1)}
    return Quote(f"from the mirror, {source.path}", numbered(lines))
