"""Tracing: what each generator does, down to the opcode and the line of C.

`events.py` defines a trace, `recorder/` takes one, and `text.py`, `passages.py` and `viewer/`
present it.
"""

from internal.host.hiding import hide_package
from internal.trace.events import DEFAULT_LIMIT, SCHEMA, Event, Level, parse_events
from internal.trace.passages import Passage, c_lines, passages
from internal.trace.recorder.running import recording, trace_program
from internal.trace.recorder.session import Session
from internal.trace.recorder.writers import InterleavingWriter, Writer
from internal.trace.text import format_event

__all__ = [
    "DEFAULT_LIMIT",
    "SCHEMA",
    "Event",
    "InterleavingWriter",
    "Level",
    "Passage",
    "Session",
    "Writer",
    "c_lines",
    "format_event",
    "parse_events",
    "passages",
    "recording",
    "trace_program",
]

# This hides the modules that are loaded, so all that runs during a trace must be imported above.
hide_package(__name__)
