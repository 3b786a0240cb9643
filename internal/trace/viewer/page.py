"""Builds the page that steps through a trace. The scripts in `static/` draw what is listed here."""

import json
from collections.abc import Hashable
from functools import cache

from markupsafe import Markup

from internal.pages import Language, highlight_lines, render_page
from internal.trace.events import Event, Level, Snapshot
from internal.trace.text import limit_notice
from internal.trace.viewer.capture import Capture
from internal.trace.viewer.narration import narrate
from internal.trace.viewer.replay import Entry, Life, Replay
from internal.xref.anchors import Anchor, MirrorFunction, load_mirror
from internal.xref.ctext import HOW_TO_GET, CText
from internal.xref.gopy import go_name
from internal.xref.index import GENOBJECT, load_index, permalink

type Site = tuple[str, int]
"""A line of the mirror's source."""

LEVELS = {"opcode": Level.opcodes, "c_line": Level.lines}


class Table[T: Hashable]:
    """Numbers each distinct item, so that a step can be a short row of numbers."""

    def __init__(self) -> None:
        self.items: dict[T, int] = {}

    def __call__(self, item: T) -> int:
        return self.items.setdefault(item, len(self.items))


class PageData:
    def __init__(self, capture: Capture, c_text: CText) -> None:
        self.capture, self.c_text = capture, c_text
        self.replay = Replay()
        self.texts, self.files, self.frames = Table[str](), Table[str](), Table[str]()
        self.sites, self.calls = Table[Site](), Table[tuple[int, ...]]()
        self.functions, self.stack = Table[MirrorFunction](), Table[Entry]()
        if capture.main_file is not None:
            self.files(capture.main_file)  # the file that is shown first
        self.steps = [self._step(index, event) for index, event in enumerate(capture.events)]

    def _step(self, index: int, event: Event) -> list[int | None]:
        """In the order that `stepAt` in dom.js reads."""
        self.replay.advance(index, event)
        sites = [(path, line) for path, line in event.get("view", {}).get("calls", [])]
        headline, note = narrate(event, self.replay, locate(sites[-1])[0] if sites else None)
        return [
            LEVELS.get(event["event"], Level.events),
            self.texts(event["event"]),
            self.texts(headline),
            self.texts(note.replace("`", "")),
            event["object"],
            None if event["file"] is None else self.files(event["file"]),
            event["line"],
            self.calls(tuple(map(self.sites, sites))),
            self._stack_number(self.replay.top),
        ]

    def _stack_number(self, top: Entry | None) -> int | None:
        entry = top
        while entry is not None and entry not in self.stack.items:
            self.stack(entry)
            entry = entry.below
        return None if top is None else self.stack(top)

    def as_json(self) -> dict[str, object]:
        events = self.capture.events
        # Describing these numbers more files, frames and functions, so they come first.
        objects = {life.number: self._object(life) for life in self.replay.lives.values()}
        sites = [self._site(site) for site in self.sites.items]
        return {
            "level": Level[events[0]["level"]],
            "steps": self.steps,
            "texts": list(self.texts.items),
            "objects": objects,
            "frames": [json.loads(frame) for frame in self.frames.items],
            "programs": [e["view"]["code"] for e in events if "code" in e.get("view", {})],
            "files": [self._file(name) for name in self.files.items],
            "output": [
                (step, event["stream"], event["text"])
                for step, event in enumerate(events)
                if event["event"] == "output"
            ],
            "stack": [self._entry(entry) for entry in self.stack.items],
            "calls": list(self.calls.items),
            "sites": sites,
            "functions": [self._function(function) for function in self.functions.items],
        }

    def _object(self, life: Life) -> dict[str, object]:
        return {
            "number": life.number,
            "label": life.label,
            "kind": life.kind,
            "program": life.program,
            "file": self.files(life.source),
            "states": life.states,
            "frames": [(step, self._frame_number(frame)) for step, frame in life.frames],
            "freed": life.freed,
        }

    def _frame_number(self, frame: Snapshot | None) -> int:
        return self.frames(json.dumps(frame))

    def _file(self, name: str) -> dict[str, object]:
        source = self.capture.source(name)
        return {"name": name, "lines": source and highlight_lines(source, "python")}

    def _entry(self, entry: Entry) -> dict[str, object]:
        below = None if entry.below is None else self.stack(entry.below)
        fields = {"kind": entry.kind, "text": entry.text, "where": entry.where}
        return {**fields, "below": below, "object": entry.object}

    def _site(self, site: Site) -> dict[str, object]:
        function, anchor = locate(site)
        lines = {"line": anchor.line, "endLine": anchor.end_line, "cLines": anchor.c_lines}
        return {"function": self.functions(function), **lines}

    def _function(self, function: MirrorFunction) -> dict[str, object]:
        go, c_lines = go_name(function.c_symbol), self.c_text.get(function.c_file)
        symbol = load_index().symbol(function.c_file, function.c_symbol)
        span = symbol.lines if symbol else range(function.c_line, function.c_line + 1)
        source = load_mirror().sources[function.path]
        return {
            "name": function.name,
            "path": function.path,
            "start": function.start,
            "text": excerpt(source, range(function.start, function.end + 1), "python"),
            "cSymbol": function.c_symbol,
            "cFile": function.c_file.rpartition("/")[2],
            "cUrl": permalink(function.c_file, 1).partition("#")[0],
            "cStart": span.start,
            "cText": c_lines and excerpt(c_lines, span, "c"),
            "outline": outline(function),
            "goActual": go.actual,
            "goDocumented": go.documented,
        }


@cache
def locate(site: Site) -> tuple[MirrorFunction, Anchor]:
    """The function at a site, and the statement. Its `def` stands for the C function's name."""
    path, line = site
    function = next(
        f for f in load_mirror().functions if f.path == path and f.start < line <= f.end
    )
    heading = Anchor(line, line, (function.c_line,))
    return function, next((anchor for anchor in function.anchors if anchor.line == line), heading)


def excerpt(lines: tuple[str, ...], span: range, language: Language) -> list[Markup]:
    return highlight_lines("\n".join(lines[span.start - 1 : span.stop - 1]), language)


def outline(function: MirrorFunction) -> list[tuple[int, int]]:
    """What stands in for the C's text: each line that the function mirrors, and our line for it."""
    ours = {line: anchor.line for anchor in function.anchors for line in anchor.c_lines}
    return sorted({function.c_line: function.line, **ours}.items())


def notices(capture: Capture) -> list[str]:
    found = [limit_notice(event["limit"]) for event in capture.events if event["event"] == "limit"]
    if capture.returncode:
        found.append(f"The program ended with exit status {capture.status}.")
    return found


def render_viewer(capture: Capture, c_text: CText) -> str:
    return render_page(
        "internal.trace.viewer",
        "viewer.html",
        title=capture.title,
        notices=notices(capture),
        how_to_get_c=None if GENOBJECT in c_text else HOW_TO_GET,
        data=PageData(capture, c_text).as_json(),
    )
