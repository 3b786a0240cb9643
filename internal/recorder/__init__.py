"""Records what each generator does, down to the opcode and the line of C.

`events` defines a trace, and `session` takes one: start reading there. An event goes this way:

1. `instrument` swaps each mirrored function for a copy that calls a hook at each statement.
2. `tracer` has those hooks. It keeps track of the calls and objects in `state`, and decides which
   event has happened, with the help of `landmarks`, `outcomes` and `tasks`.
3. `reporter` adds the event's object, place and depth, and `views` what the HTML viewer draws.
4. `writers` writes it to a `destination`, as JSON or as a line of `text`.

All of that runs in the middle of the user's program, so it is hidden from the program as the mirror
is (see `internal.host`). `passages` is for the tools that read a finished trace.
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

# This hides only the modules that are loaded. So the imports above must reach, directly or not,
# every module that runs during a trace.
hide_package(__name__)
