"""The code that a step passes through, in the C, the mirror and the Go."""

import re
from collections.abc import Sequence
from functools import cache
from typing import TypedDict

from markupsafe import Markup

from internal.cpython.ctext import CText
from internal.cpython.index import load_index, permalink
from internal.gogen.translation import load_translation
from internal.mirror import Anchor, MirrorFunction, load_mirror
from internal.mirror.gopy import go_name
from internal.pages import highlight_lines
from internal.recorder.events import Event

type Statement = tuple[MirrorFunction, Anchor]


class Excerpt(TypedDict):
    """A function in one language. The C's has no rows if its text is not at hand."""

    name: str
    path: str
    rows: list[tuple[int, Markup]]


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
    lines = range(anchor.line, anchor.end_line + 1)
    origins = load_translation().file(function.path).origins
    return {
        "cLines": anchor.c_lines,
        "mirrorLines": list(lines),
        "goLines": [number for number, origin in enumerate(origins, 1) if origin in lines],
    }


def function_texts(function: MirrorFunction, c_text: CText) -> dict[str, object]:
    source, span = function.source.lines, range(function.start, function.end + 1)
    return {
        "c": c_excerpt(function, c_text),
        "mirror": Excerpt(
            name=function.name, path=function.path, rows=rows(source, span, "python")
        ),
        "go": go_excerpt(function),
        "cUrl": permalink(function.c_file, 1).partition("#")[0],
        "outline": sorted({function.c_line, *function.c_lines}),
        "gopy": go_name(function.c_symbol).actual,
    }


def c_excerpt(function: MirrorFunction, c_text: CText) -> Excerpt:
    """An opcode may be made of several ops, which lie apart."""
    file = load_index().files[function.c_file]
    spans = file.extent(file.symbols[function.c_symbol]) if function.c_file in c_text else []
    found = [row for span in spans for row in rows(c_text[function.c_file], span, "c")]
    return Excerpt(name=function.c_symbol, path=function.c_file, rows=found)


def go_excerpt(function: MirrorFunction) -> Excerpt:
    file = load_translation().file(function.path)
    go = file.definitions[function.name]
    # gofmt lines the anchors up, which in a narrow pane would make every line wrap.
    lines = [re.sub(r"(?<=\S) +// ", " // ", line) for line in file.lines[: go.end]]
    return Excerpt(name=go.name, path=go.path, rows=rows(lines, range(go.start, go.end + 1), "go"))


def rows(lines: Sequence[str], span: range, language: str) -> list[tuple[int, Markup]]:
    """Some lines of a file, numbered and highlighted, less the indentation of the first."""
    chosen = lines[span.start - 1 : span.stop - 1]
    margin = chosen[0].removesuffix(chosen[0].lstrip())
    text = "".join(f"{line.removeprefix(margin)}\n" for line in chosen)
    return list(enumerate(highlight_lines(text, language), span.start))
