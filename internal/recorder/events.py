"""The events of a trace, and their JSON Lines form. docs/formats.md is the reference."""

import json
from enum import IntEnum
from json.encoder import c_make_encoder, encode_basestring_ascii  # type: ignore[attr-defined]
from typing import Literal, TypedDict

from internal.errors import UsageError

SCHEMA = 1
"""Goes up when a field is removed or changes its meaning, but not for a new event or field."""
DEFAULT_LIMIT = 100_000

type LevelName = Literal["events", "opcodes", "lines"]
type EventName = Literal[
    "start",
    "create",
    "send",
    "throw",
    "close",
    "awaitable",
    "resume",
    "delegate",
    "yield",
    "await",
    "return",
    "raise",
    "result",
    "awaited",
    "state",
    "finalize",
    "free",
    "task",
    "cancel",
    "output",
    "opcode",
    "c_line",
    "limit",
]

BEGINS_AN_OPERATION = ("send", "throw", "close", "finalize")
LEAVES_THE_FRAME = ("yield", "await", "return", "raise")


class Level(IntEnum):
    """Each level adds to the one before."""

    events = 0
    opcodes = 1
    lines = 2


class Snapshot(TypedDict):
    """A frame, with each value described."""

    line: int | None
    offset: int
    locals: dict[str, str]
    stack: list[str]
    handled: str | None
    delegate: int | str | None
    """An object's number, or the description of a delegate that is not on the mirror."""
    is_stale: bool
    """Whether its values are no longer kept up to date while it waits."""


type Row = tuple[str, str, str | None, int | None, int | None]
"""A row of the call stack: its kind, its text, a file, a line, and an object's number.

The kinds are "operation", "frame" (of an object that is followed), "ordinary" (any other frame) and
"gap", which stands for ordinary frames that were left out.
"""


class View(TypedDict, total=False):
    """What only the HTML viewer needs. It is no part of the schema."""

    calls: list[tuple[str, int]]
    """Where the innermost mirrored functions stand in our source, outermost first."""
    outer_calls: int
    """How many more mirrored functions are in progress around those."""
    rows_kept: int
    """How many rows of this thread's call stack, from the outermost, are as at its last event."""
    rows: list[Row]
    """The rest of the call stack."""
    frames: list[tuple[int, Snapshot | None]]
    """By object, each frame that has changed. None is for one that has been released."""
    code: list[tuple[int, str, str]]
    """The offset, name and argument of each instruction, if no earlier object has this code."""
    program: int
    """Which `code` a new object runs, counting from 0."""
    source: str
    """The file of a new object's code."""


class Details(TypedDict, total=False):
    """The fields that only some events have."""

    schema: int
    level: str
    cpython: str
    kind: str
    via: str
    method: str
    value: str
    exception: str
    delegate: int | None
    before: str
    after: str
    hook: str
    task: str
    caller: str
    by: str
    after_task: str
    stream: str
    text: str
    opname: str
    oparg: int
    argument: str
    offset: int
    stack: list[str]
    c_file: str
    c_symbol: str
    c_lines: list[int]
    limit: int
    thread: int
    view: View


class Event(Details):
    event: EventName
    depth: int
    object: int | None
    name: str | None
    file: str | None
    line: int | None


_encode = c_make_encoder(None, None, encode_basestring_ascii, None, ": ", ", ", False, False, False)


def to_json(event: Event) -> str:
    """The C part of `json.dumps`. The program would see the frames of the rest."""
    return "".join(_encode(event, 0))


def parse_events(text: str) -> list[Event]:
    """Read a JSONL trace. A last line that was cut short, as by a kill, is left out."""
    lines = text.split("\n")[:-1]
    try:
        events: list[Event] = [json.loads(line) for line in lines]
    except ValueError as error:
        raise UsageError(f"this is not a JSONL trace: {error}") from None
    if events and events[0].get("schema", SCHEMA) > SCHEMA:
        raise UsageError(f"this trace has schema {events[0]['schema']}, and {SCHEMA} is the newest")
    return events
