"""The code that a step passes through, in the C, the mirror and the Go."""

from collections.abc import Sequence
from functools import cache

from internal.pages import Language, highlight_lines
from internal.trace.events import Event
from internal.xref.anchors import Anchor, MirrorFunction, load_mirror
from internal.xref.ctext import CText
from internal.xref.gopy import go_name
from internal.xref.index import load_index, permalink

type Statement = tuple[MirrorFunction, Anchor]


def statements_at(event: Event) -> list[Statement]:
    """Where the mirrored functions in progress stand, innermost last."""
    return [locate(path, line) for path, line in event.get("view", {}).get("calls", [])]


@cache
def locate(path: str, line: int) -> Statement:
    """A function's `def` counts as a statement, which stands for the line of the C's name."""
    functions = load_mirror().functions
    function = next(f for f in functions if f.path == path and f.start < line <= f.end)
    heading = Anchor(line, line, (function.c_line,))
    return function, next((anchor for anchor in function.anchors if anchor.line == line), heading)


def statement_lines(function: MirrorFunction, anchor: Anchor) -> dict[str, Sequence[int]]:
    return {
        "cLines": anchor.c_lines,
        "mirrorLines": list(range(anchor.line, anchor.end_line + 1)),
        "goLines": [],
    }


def function_texts(function: MirrorFunction, c_text: CText) -> dict[str, object]:
    symbol = load_index().symbol(function.c_file, function.c_symbol)
    c_span = symbol.lines if symbol else range(function.c_line, function.c_line + 1)
    c_lines, lines = c_text.get(function.c_file), load_mirror().sources[function.path]
    span = range(function.start, function.end + 1)
    return {
        "c": excerpt(function.c_symbol, function.c_file, c_lines, c_span, "c"),
        "mirror": excerpt(function.name, function.path, lines, span, "python"),
        "go": None,
        "cUrl": permalink(function.c_file, 1).partition("#")[0],
        "outline": sorted({function.c_line, *function.c_lines}),
        "gopy": go_name(function.c_symbol).actual,
    }


def excerpt(
    name: str, path: str, lines: Sequence[str] | None, span: range, language: Language
) -> dict[str, object]:
    """A function in one language. `lines` are its whole file's, if that is at hand."""
    html = lines and highlight_lines("\n".join(lines[span.start - 1 : span.stop - 1]), language)
    return {"name": name, "path": path, "start": span.start, "lines": html}
