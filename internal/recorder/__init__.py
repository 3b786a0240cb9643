"""Records what each generator does, down to the opcode and the line of C.

`events` defines a trace, and `session` takes one: start reading there. An event goes this way:

1. `instrument` swaps each mirrored function for a copy that calls a hook at each statement.
2. `tracer` has those hooks. It keeps track of the calls and objects in `state`, and decides which
   event has happened. `tasks` does the same for asyncio's tasks.
3. `reporter` adds the event's object, place and depth, and `views` what the HTML viewer draws.
4. `writers` writes it to a `destination`, as JSON or as a line of `text`.

All of that runs in the middle of the user's program, so it is hidden from the program as the mirror
is (see `internal.host`). `passages` is for the tools that read a finished trace.
"""
