"""A scenario's steps: how they are written, and the line that each prints."""

import ast
import re

from attrs import frozen

WRITTEN = re.compile(r"^( *)(step|repeat)\((.*)\)$", re.MULTILINE)
PRINTED = re.compile(r"^(\S.*?) ((?:->|raises) .*)$", re.MULTILINE)


def step(*expression: object) -> None:
    """Print the expression and what comes of it, on one line.

    `step(g.send(None))` prints `g.send(None) -> 1`, or `g.send(None) raises KeyError('text')`. It
    is only a mark, on a line of its own, which `expand_steps` replaces with a call of `show`.
    """


def repeat(expression: object) -> None:
    """The same step again and again, until it raises."""


@frozen
class Step:
    label: str
    """The expression."""
    outcome: str
    """`-> VALUE` or `raises EXCEPTION`."""


def expand_steps(source: str) -> str:
    return WRITTEN.sub(expand_step, source)


def expand_step(written: re.Match[str]) -> str:
    indent, mark, expression = written.groups()
    body = f"({expression})" if is_tuple(expression) else expression
    call = f"show({expression!r}, lambda: {body})"
    if mark == "step":
        return indent + call
    # Bounded, so that a port whose generators never finish fails rather than hangs.
    return f"{indent}for _ in range(9):\n{indent}    if not {call}:\n{indent}        break"


def is_tuple(expression: str) -> bool:
    return "," in expression and isinstance(ast.parse(expression, mode="eval").body, ast.Tuple)


def read_step(line: str) -> Step | None:
    """None for any other line of output, such as one that a generator's body printed."""
    found = PRINTED.match(line)
    return Step(*found.groups()) if found else None


def without_labels(output: str) -> str:
    return PRINTED.sub(r"\2", output)
