"""Builds the page that steps through a trace. `static/types.d.ts` describes the data in it."""

import signal
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

from attrs import asdict

from internal.cpython.ctext import HOW_TO_GET, CText
from internal.cpython.index import GENOBJECT
from internal.pages import render_page
from internal.recorder.events import Event, Level, Row
from internal.recorder.text import limit_notice
from internal.trace.capture import Capture
from internal.trace.listings import Machinery, bytecode_listing, program_listing, statements_at
from internal.trace.narration import EXECUTING, narrate
from internal.trace.replay import Life, Replay

LEVELS = {"opcode": Level.opcodes, "c_line": Level.lines}
# These are how an iteration or a close normally ends, so the timeline does not mark them.
ORDINARY_ENDINGS = ("StopIteration", "StopAsyncIteration", "GeneratorExit")
MOST_CALLS = 60
CALLS_LEFT_OUT: Row = ("gap", "Calls before these are not shown.", None, None, None)


def page_data(capture: Capture, replay: Replay, c_text: CText) -> dict[str, object]:
    events, lives, machinery = capture.events, replay.lives.values(), Machinery(c_text)
    steps: list[dict[str, object]] = []
    for index, (event, stack) in enumerate(zip(events, call_stacks(events), strict=True)):
        headline, note = narrate(replay, index)
        step: dict[str, object] = {
            "level": LEVELS.get(event["event"], Level.events),
            "event": event["event"],
            "headline": headline,
            "note": note,
        }
        if event["event"] == "limit":  # The program is still where the last step left it.
            steps.append(steps[-1] | step)
            continue
        step |= {
            "number": event["object"],
            "file": event["file"],
            "line": event["line"],
            "calls": list(map(machinery.at, statements_at(event))),
            "hasOuterCalls": bool(event.get("view", {}).get("outer_calls")),
            "stack": stack,
            "thread": event.get("thread", 0),
        }
        steps.append(step)
    views = [event["view"] for event in events if "view" in event]
    files = dict.fromkeys(
        [
            capture.main_file,
            *(event["file"] for event in events),
            *(life.source for life in lives),
            *(file for view in views for _, _, file, _, _ in view["rows"]),
        ]
    )
    return {
        "level": Level[events[0]["level"]],
        "steps": steps,
        "objects": {str(life.number): asdict(life, recurse=False) for life in lives},
        "programs": [bytecode_listing(view["code"]) for view in views if "code" in view],
        "files": [(name, program_listing(capture.source(name))) for name in files if name],
        "output": [(n, e["stream"], e["text"]) for n, e in enumerate(events) if "stream" in e],
        "marks": [(n, kind) for n, event in enumerate(events) if (kind := mark_kind(event))],
    }


def call_stacks(events: Iterable[Event]) -> Iterator[Sequence[Row]]:
    """The innermost rows of the call stack at each event, which says only what has changed."""
    stacks: defaultdict[int, list[Row]] = defaultdict(list)
    last: list[Row] = []
    for event in events:
        stack, view = stacks[event.get("thread", 0)], event.get("view")
        if view:
            stack[view["rows_kept"] :] = view["rows"]
        shown = [CALLS_LEFT_OUT] * (len(stack) > MOST_CALLS) + stack[-MOST_CALLS:] if view else []
        yield (last := last if shown == last else shown)  # One list is packed only once.


def packed(data: object) -> list[object]:
    """Data as a list of its distinct values, since the steps share nearly all of theirs.

    A dict or a list comes after what it holds, and is written as positions in the list: that of its
    keys (or of None), and then that of each item. `unpack` in trace.js reads it.
    """
    positions: dict[tuple[type, object], int] = {}
    packed_before: dict[int, int] = {}

    def position(flat: object) -> int:
        return positions.setdefault((type(flat), flat), len(positions))

    def pack(value: object) -> int:
        if not isinstance(value, (dict, list, tuple)):
            return position(value)
        if id(value) not in packed_before:
            keys = (position(None), *map(position, value)) if isinstance(value, dict) else None
            items = value.values() if isinstance(value, dict) else value
            packed_before[id(value)] = position((position(keys), *map(pack, items)))
        return packed_before[id(value)]

    pack(data)
    return [flat for _, flat in positions]


def lane(life: Life, steps: int) -> list[tuple[str, str]]:
    """For the timeline: each state of an object, with an SVG path over the steps that it lasts."""
    end = steps if life.freed is None else life.freed + 1
    paths: defaultdict[str, str] = defaultdict(str)
    for (start, state), (stop, _) in pairwise([*life.states, (end, "")]):
        paths[state] += f"M{start} 0H{stop}V1H{start}z"
    # The time spent executing may be narrower than a pixel, so it is drawn last, on top.
    return sorted(paths.items(), key=lambda path: path[0] == EXECUTING)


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
    replay, events = Replay(capture.events), capture.events
    marks = defaultdict(list)
    for step, event in enumerate(events):
        if kind := mark_kind(event):
            marks[event["object"]].append((step, kind, narrate(replay, step)[0]))
    return render_page(
        "internal.trace",
        "viewer.html",
        title=capture.title,
        limits=[limit_notice(e["limit"]) for e in events if e["event"] == "limit"],
        failure=failure(capture) if capture.returncode else None,
        traceback=capture.traceback,
        how_to_get_c=None if GENOBJECT in c_text else HOW_TO_GET,
        level=Level[events[0]["level"]],
        steps=len(events),
        lanes=[
            (life, lane(life, len(events)), marks[life.number]) for life in replay.lives.values()
        ],
        mark_kinds=set(map(mark_kind, events)) - {None},
        data=packed(page_data(capture, replay, c_text)),
    )
