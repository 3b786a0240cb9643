"""What a recorded call is made of, and its text. `go/replay/recording_test.go` has the format."""

import json
from typing import Any

NIL, TEXT, LIST = "nil", '"', "["

type Label = tuple[str, int]
"""An object's class, and its number within the call."""
# Any: a label's number, the string that follows TEXT, or the words that follow LIST.
type Word = str | int | tuple[str, Any]
type Step = tuple[str, str, tuple[Word, ...]]
"""A verb, a line of the C, and some words."""
type Steps = tuple[Step, ...]


def step_text(step: Step) -> str:
    verb, place, words = step
    return "\t".join([verb, *map(word_text, words), *([f"// {place}"] if place else [])]) + "\n"


def word_text(word: Word) -> str:
    if not isinstance(word, tuple):
        return str(word)
    mark, rest = word
    if mark == TEXT:
        return json.dumps(rest.encode(errors="replace").decode(), ensure_ascii=False)
    if mark == LIST:
        return f"[{' '.join(map(word_text, rest))}]"
    return f"{mark}#{rest}"


def shape(call: Steps) -> Steps:
    """A call, with all its numbers but 0 made the same."""
    return tuple(
        (verb, place, tuple(int(w != 0) if isinstance(w, int) else w for w in words))
        for verb, place, words in call
    )
