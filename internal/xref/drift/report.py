"""Drift as text: what needs work first, then what only moved."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from internal import pin
from internal.cpython.ctext import split_lines
from internal.cpython.index import FILES
from internal.cpython.lines import format_lines
from internal.xref.drift.compare import Change, Hunk, Status

HEADINGS = {
    Status.CHANGED: "Changed",
    Status.GONE: "Gone",
    Status.NEW: "New",
    Status.MOVED: "Only moved",
}
MOST_QUOTED_LINES = 8


def report(changes: list[Change], texts: Mapping[str, str]) -> Iterator[str]:
    lines = {path: split_lines(text) for path, text in texts.items()}
    for status, heading in HEADINGS.items():
        if group := [change for change in changes if change.status is status]:
            yield f"{heading}:"
            for change in group:
                yield f"  {headline(change)}"
                for hunk in change.hunks:
                    yield from (f"    {line}" for line in show_hunk(hunk, lines[change.file]))
            yield ""
    if absent := [path for path in FILES if path not in texts]:
        yield f"Absent, and not compared: {', '.join(absent)}."
    counts = Counter(change.status for change in changes)
    if set(counts) == {Status.SAME}:
        yield f"No drift: all {len(changes)} definitions are as in CPython {pin.VERSION}."
    else:
        tally = ", ".join(f"{counts[status]} {status}" for status in Status)
        yield f"Against CPython {pin.VERSION}: {tally}."


def headline(change: Change) -> str:
    old, new = change.old, change.new
    parts = [change.name]
    if old and new:
        shift = f" ({new.start - old.symbol.start:+})" if change.status is Status.MOVED else ""
        parts.append(f"{old.symbol.location} -> {new.start}-{new.end}{shift}")
    elif symbol := old.symbol if old else new:
        parts.append(symbol.location)
    if old and change.status is not Status.MOVED:
        parts.append(old.python or "(no mirror)")
    if change.status is Status.GONE and change.revisit:
        parts.append(f"revisit {', '.join(change.revisit)}")
    if change.renamed_to:
        parts.append(f"(perhaps now {change.renamed_to})")
    return "  ".join(parts)


def show_hunk(hunk: Hunk, lines: Sequence[str]) -> Iterator[str]:
    if not hunk.old:
        what = f"added before {hunk.old.start}"
    else:
        what = f"{format_lines(hunk.old)} {'rewritten' if hunk.new else 'removed'}"
    yield f"{what}: revisit {', '.join(hunk.revisit)}" if hunk.revisit else what
    for number in hunk.new[:MOST_QUOTED_LINES]:
        yield f"  +{number:>5} {lines[number - 1]}".rstrip()
    if len(hunk.new) > MOST_QUOTED_LINES:
        yield f"  + and {len(hunk.new) - MOST_QUOTED_LINES} more"
