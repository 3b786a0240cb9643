"""Records what each generator does, down to the opcode and the line of C.

`events.py` defines a trace, and `session.py` takes one: start reading there. `text.py` writes an
event as a line, and `passages.py` cuts a trace at each line that the program printed.
"""

from internal.host.hiding import hide_package
from internal.recorder.events import DEFAULT_LIMIT, SCHEMA, Event, Level, parse_events
from internal.recorder.passages import Passage, c_lines, passages
from internal.recorder.running import recording, trace_program
from internal.recorder.session import Session
from internal.recorder.text import format_event
from internal.recorder.writers import InterleavingWriter, Writer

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
