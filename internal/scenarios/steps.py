"""A scenario's steps: how they are written, and the line that each prints."""

import ast
import re
from collections.abc import Callable, Iterator

from attrs import frozen

from internal.scenarios import helpers
from internal.scenarios.source import Edit, at_end, at_start, body_of, edited, expression_of

PRINTED = re.compile(r"^(\S.*?) ((?:->|raises) .*)$", re.MULTILINE)
MOST_REPEATS = 9
"""So that a port whose generators never finish fails, and does not hang."""

show: Callable[[str, Callable[[], object]], bool] = helpers.show


def step(action: Callable[[], object]) -> bool:
    """Print a lambda's expression and what comes of it. The result is false if it raised.

    `step(lambda: next(g))` prints `next(g) -> 1`, or `next(g) raises KeyError('text')`.
    """
    return show(label_for(body_of(action)), action)


def repeat(action: Callable[[], object]) -> None:
    """The same step again and again, until it raises or has run `MOST_REPEATS` times."""
    for _ in range(MOST_REPEATS):
        if not step(action):
            break


def label_for(expression: str) -> str:
    """A tuple is shown without its brackets."""
    is_tuple = expression[0] == "(" and isinstance(
        ast.parse(expression, mode="eval").body, ast.Tuple
    )
    return expression[1:-1] if is_tuple else expression


def with_labels(source: str) -> str:
    """Write out each `step` and `repeat`, since another implementation cannot read its source."""
    lines = source.split("\n")

    def edits_for(node: ast.AST) -> Iterator[Edit]:
        match node:
            case ast.Expr(ast.Call(ast.Name("step" | "repeat" as name), [ast.Lambda() as action])):
                call = f"show({label_for(expression_of(action, lines))!r}, "
                if name == "repeat":
                    below = "\n    " + " " * node.col_offset
                    call = f"for _ in range({MOST_REPEATS}):{below}if not {call}"
                    yield at_end(node, "", f":{below}    break")
                yield at_start(node, f"{name}(", call)

    return edited(source, edits_for)


@frozen
class Step:
    label: str
    """The expression."""
    outcome: str
    """`-> VALUE` or `raises EXCEPTION`."""


def read_step(line: str) -> Step | None:
    """None for any other line of output, such as one that a generator's body printed."""
    found = PRINTED.match(line)
    return Step(*found.groups()) if found else None


def without_labels(output: str) -> str:
    return PRINTED.sub(r"\2", output)
