"""Builds the page that steps through a trace. `static/types.d.ts` describes the data in it."""

import json
import signal
from collections.abc import Hashable

from internal.cpython.ctext import HOW_TO_GET, CText
from internal.cpython.index import GENOBJECT
from internal.mirror import MirrorFunction
from internal.pages import highlight_lines, render_page
from internal.recorder.events import Event, Level, Snapshot
from internal.recorder.text import limit_notice
from internal.trace.capture import Capture
from internal.trace.machinery import (
    Statement,
    function_texts,
    statement_lines,
    statements_at,
)
from internal.trace.narration import narrate
from internal.trace.replay import Entry, Life, Replay

LEVELS = {"opcode": Level.opcodes, "c_line": Level.lines}
# These are how an iteration or a close normally ends, so the timeline does not mark them.
ORDINARY_ENDINGS = ("StopIteration", "StopAsyncIteration", "GeneratorExit")

type Calls = tuple[tuple[int, ...], bool]
"""The innermost mirrored functions in progress, and whether there are more around them."""


class Table[T: Hashable]:
    """Numbers each distinct item, so that a step can be a short row of numbers."""

    def __init__(self) -> None:
        self.items: dict[T, int] = {}

    def __call__(self, item: T) -> int:
        return self.items.setdefault(item, len(self.items))


class PageData:
    def __init__(self, capture: Capture, c_text: CText) -> None:
        self.capture, self.c_text = capture, c_text
        self.replay = Replay(capture.events)
        self.texts, self.files, self.frames = Table[str](), Table[str](), Table[str]()
        self.sites, self.calls = Table[Statement](), Table[Calls]()
        self.functions, self.stack = Table[MirrorFunction](), Table[Entry]()
        if capture.main_file is not None:
            self.files(capture.main_file)  # File 0 is shown first.
        self.steps = [self._step(index, event) for index, event in enumerate(capture.events)]

    def _step(self, index: int, event: Event) -> list[int | None]:
        """In the order that `stepAt` in trace.js reads."""
        headline, note = narrate(self.replay, index)
        name = event["event"]
        if name == "limit":  # The program is still where the last recorded step left it.
            index, event = index - 1, self.capture.events[index - 1]
        sites = tuple(map(self.sites, statements_at(event)))
        return [
            LEVELS.get(name, Level.events),
            self.texts(name),
            self.texts(headline),
            self.texts(note),
            event["object"],
            self._file_number(event["file"]),
            event["line"],
            self.calls((sites, bool(event.get("view", {}).get("outer_calls")))),
            self._stack_number(self.replay.stacks[index]),
            event.get("thread", 0),
        ]

    def _file_number(self, name: str | None) -> int | None:
        return None if name is None else self.files(name)

    def _stack_number(self, top: Entry | None) -> int | None:
        entry = top
        while entry is not None and entry not in self.stack.items:
            self.stack(entry)
            entry = entry.below
        return None if top is None else self.stack(top)

    def as_json(self) -> dict[str, object]:
        events = self.capture.events
        # These add to the tables of files, frames and functions, so they come first.
        objects = {life.number: self._object(life) for life in self.replay.lives.values()}
        stack = [self._entry(entry) for entry in self.stack.items]
        sites = [
            {"function": self.functions(function), **statement_lines(function, anchor)}
            for function, anchor in self.sites.items
        ]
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
            "marks": [(step, kind) for step, e in enumerate(events) if (kind := mark_kind(e))],
            "stack": stack,
            "calls": list(self.calls.items),
            "sites": sites,
            "functions": [
                function_texts(function, self.c_text) for function in self.functions.items
            ],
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
            "runningIn": life.running_in,
            "freed": life.freed,
        }

    def _frame_number(self, frame: Snapshot | None) -> int:
        return self.frames(json.dumps(frame))

    def _file(self, name: str) -> dict[str, object]:
        source = self.capture.source(name)
        return {"name": name, "lines": source and highlight_lines(source, "python")}

    def _entry(self, entry: Entry) -> dict[str, object]:
        kind, text, file, line, number = entry.row
        return {
            "below": None if entry.below is None else self.stack(entry.below),
            "kind": kind,
            "text": text,
            "file": self._file_number(file),
            "line": line,
            "object": number,
        }


def mark_kind(event: Event) -> str | None:
    """Which mark a step has on the timeline, if any."""
    if event["event"] in ("task", "cancel"):
        return event["event"]
    exception = event.get("exception", "").partition("(")[0]
    if event["event"] not in ("throw", "raise", "result") or exception in ("", *ORDINARY_ENDINGS):
        return None
    return "cancel" if exception == "CancelledError" else "exception"


def failure(capture: Capture) -> str:
    if capture.returncode < 0:
        names = {number.value: number.name for number in signal.Signals}
        ending = f"was killed by {names.get(-capture.returncode, f'signal {-capture.returncode}')}"
    else:
        ending = f"ended with exit status {capture.returncode}"
    if capture.exception in (None, "SystemExit()"):
        return f"The program {ending}."
    return f"The program raised {capture.exception}, and {ending}."


def render_viewer(capture: Capture, c_text: CText) -> str:
    return render_page(
        "internal.trace",
        "viewer.html",
        title=capture.title,
        limits=[limit_notice(e["limit"]) for e in capture.events if e["event"] == "limit"],
        failure=failure(capture) if capture.returncode else None,
        traceback=capture.traceback,
        how_to_get_c=None if GENOBJECT in c_text else HOW_TO_GET,
        data=PageData(capture, c_text).as_json(),
    )
