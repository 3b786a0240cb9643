"""A frame's value stack. Depth 1 is the top.

None of them calls C, after which the host would look for signals.
"""

from typing import Any

from objects.frame import Frame

# Any: the compiler guarantees what each opcode finds here, which no annotation can state.
type Value = Any


def push(frame: Frame, value: object) -> None:
    frame.stack.append(value)


def peek(frame: Frame, depth: int = 1) -> Value:
    return frame.stack[-depth]


def pop(frame: Frame, depth: int = 1) -> Value:
    """Take one value out, and leave those above it."""
    value = frame.stack[-depth]
    del frame.stack[-depth]
    return value
