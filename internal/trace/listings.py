"""The viewer's panes of code as HTML: the program, its bytecode, the C, the mirror and the Go."""

import re
from collections.abc import Iterable, Mapping
from functools import cache
from textwrap import dedent

from markupsafe import Markup

from internal.cpython.ctext import CText
from internal.cpython.index import load_index, permalink
from internal.gogen.translation import load_translation
from internal.mirror import Anchor, MirrorFunction, load_mirror
from internal.mirror.gopy import go_name
from internal.pages import highlight_lines
from internal.recorder.events import Event

ROW = Markup(
    '<div class="row" data-number="{number}"><span class="number">{label}</span>'
    '<span class="text" style="--indent:{indent}">{html}</span></div>'
)
LINK = Markup('<a href="{}" target="_blank" rel="noreferrer" tabindex="-1">{}</a>')
BARE_ROW = Markup('<div class="row outline" data-number="{}">{}</div>')
GAP = re.compile(r"(?<=\S) +(?=// )")
"""gofmt lines the anchors up, which in a narrow pane would make every line wrap."""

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


def program_listing(source: str | None) -> str:
    if not source:
        return '<p class="empty">This source is not available.</p>'
    return rows(dict(enumerate(source.removesuffix("\n").split("\n"), 1)), "python")


def bytecode_listing(instructions: Iterable[tuple[int, str, str]]) -> str:
    text = Markup('{} <span class="muted">{}</span>')
    return "".join(
        ROW.format(number=offset, label=offset, indent=0, html=text.format(opname, argument))
        for offset, opname, argument in instructions
    )


class Machinery:
    """What the C, the mirror and the Go panes show at each statement of the mirror."""

    def __init__(self, c_text: CText) -> None:
        self.c_text = c_text
        self.listings, self.at = cache(self._listings), cache(self._at)

    def _at(self, statement: Statement) -> dict[str, object]:
        function, anchor = statement
        file = load_translation().file(function.path)
        lines = range(anchor.line, anchor.end_line + 1)
        go_lines = [line for line, origin in enumerate(file.origins, 1) if origin in lines]
        c_html, python_html, go_html = self.listings(function)
        return {
            "c": pane(function.c_symbol, function.c_file, c_html, anchor.c_lines),
            "mirror": pane(function.name, function.path, python_html, lines),
            "go": pane(file.definitions[function.name].name, file.path, go_html, go_lines),
            "permalink": permalink(function.c_file, anchor.c_lines[0]),
            "gopy": go_name(function.c_symbol).actual,
        }

    def _listings(self, function: MirrorFunction) -> tuple[str, str, str]:
        file = load_translation().file(function.path)
        span = file.definitions[function.name]
        go = {n: GAP.sub(" ", file.lines[n - 1]) for n in range(span.start, span.end + 1)}
        return self._c_listing(function), rows(function.text, "python"), rows(go, "go")

    def _c_listing(self, function: MirrorFunction) -> str:
        """If the C is not at hand, a link for each of its lines that is mirrored."""
        file = load_index().files[function.c_file]
        if text := self.c_text.get(file.path):
            spans = file.extent(file.symbols[function.c_symbol])
            # An opcode is indented, but its `#if`s are not, so `dedent` would find no margin.
            margin = " " * indent_of(text[spans[0].start - 1])
            lines = {n: text[n - 1].removeprefix(margin) for span in spans for n in span}
            return rows(lines, "c", file.path)
        name = file.path.rpartition("/")[2]
        return "".join(
            BARE_ROW.format(line, LINK.format(permalink(file.path, line), f"{name}:{line}"))
            for line in sorted({function.c_line, *function.c_lines})
        )


def pane(name: str, path: str, html: str, lines: Iterable[int]) -> dict[str, object]:
    return {"name": name, "path": path, "html": html, "lines": list(lines)}


def rows(text: Mapping[int, str], language: str, c_file: str | None = None) -> str:
    """Numbered lines without their common margin. The numbers of a C file link to GitHub."""
    source = dedent("".join(f"{line}\n" for line in text.values()))
    return "".join(
        ROW.format(
            number=number,
            label=LINK.format(permalink(c_file, number), number) if c_file else number,
            indent=indent_of(line),
            html=html,
        )
        for number, line, html in zip(
            text, source.split("\n"), highlight_lines(source, language), strict=False
        )
    )


def indent_of(line: str) -> int:
    return len(line.expandtabs(4)) - len(line.expandtabs(4).lstrip())
