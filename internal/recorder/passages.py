"""Cuts a trace at each line that the program printed."""

from collections.abc import Iterable

from attrs import frozen

from internal.recorder.events import Event

type CLine = tuple[str, str, int]
"""A C file, a function or opcode in it, and a line."""


@frozen
class Passage:
    """A line of standard output, and what happened since the line before it."""

    text: str
    events: tuple[Event, ...]

    @property
    def c_lines(self) -> tuple[CLine, ...]:
        return c_lines(self.events)


def c_lines(events: Iterable[Event]) -> tuple[CLine, ...]:
    """The C lines passed, each once, in the order in which they were first reached."""
    passed = (
        (event["c_file"], event["c_symbol"], line)
        for event in events
        if event["event"] == "c_line"
        for line in event["c_lines"]
    )
    return tuple(dict.fromkeys(passed))


def passages(events: Iterable[Event]) -> list[Passage]:
    """A passage for each line of output, and a last one for whatever follows the last newline."""
    found: list[Passage] = []
    since: list[Event] = []
    text = ""
    for event in events:
        if event["event"] == "output" and event["stream"] == "stdout":
            *lines, text = (text + event["text"]).split("\n")
            for line in lines:
                found.append(Passage(line + "\n", tuple(since)))
                since = []
        elif event["event"] != "start":
            since.append(event)
    return [*found, Passage(text, tuple(since))]
