"""One body, written for a generator, as each of the three kinds; and what can be done to each."""

import ast
from functools import partial
from textwrap import dedent, indent

from internal.scenarios.kinds import own_nodes
from internal.scenarios.source import at_end, at_start, edited

KINDS = ("generator", "coroutine", "async_generator")


def edits_for(kind, tree):
    for node in own_nodes(tree) if isinstance(tree, ast.Module) else ():
        match kind, node:
            case "coroutine", ast.Yield():
                yield from (at_start(node, "yield", "await pause("), at_end(node, "", ")"))
            case "coroutine" | "async_generator", ast.YieldFrom():
                yield from (at_start(node, "yield from", "await Await("), at_end(node, "", ")"))
            case "async_generator", ast.Return(ast.expr()):  # which may not have a value
                yield at_start(node, "return", "return;")


def define(kind, body, header="f()"):
    """The source of a function of that kind."""
    body = edited(dedent(body).strip(), partial(edits_for, kind))
    if kind != "coroutine":
        body += "\nif False: yield"
    return f"{'def' if kind == 'generator' else 'async def'} {header}:\n{indent(body, '    ')}\n"


def advance(kind):
    """A step that runs `g` to its next suspension. An async generator's awaitable is `a`."""
    if kind == "async_generator":
        return "a = a if g.ag_await else g.asend(None); log(a.send(None))"
    return "g.send(None)"


THROWN = [
    "ValueError",
    "ValueError('thrown')",
    "caught(ValueError('used'))",
    "GeneratorExit",
    "GeneratorExit('thrown')",
    "StopIteration('thrown')",
    "StopAsyncIteration",
    "ValueError, 'value'",
]
ODDLY_THROWN = [
    "",
    "42",
    "int",
    "(ValueError, GeneratorExit)",
    "ValueError, None",
    "ValueError, (1, 2)",
    "ValueError, UnicodeError('subclass')",
    "ValueError, caught(ValueError('used'))",
    "ValueError, KeyError('other')",
    "ValueError(), 'value'",
    "caught(ValueError()), None, None",
    "ValueError(), None, caught(KeyError()).__traceback__",
    "ValueError, 'value', caught(KeyError()).__traceback__",
    "ValueError, None, 'no traceback'",
    "GeneratorExit, None, 'no traceback'",
    "42, None",
    "ValueError, 1, None, 4",
    "UnicodeDecodeError",
    "type('Odd', (Exception,), {'__new__': lambda cls: 42})",
    "type('Odd', (Exception,), {'__new__': lambda cls: KeyError()})",
    "ValueError, having(__class__=tuple)",
    "ValueError, type('Odd', (tuple,), {'__iter__': fail})('ab')",
    "ValueError, None, having(__eq__=fail)",
    "type('Odd', (Exception,), {'__new__': lambda cls, *args: KeyError(*args)})",
    "type('Odd', (Exception,), {'__init__': lambda self: fail()})",
]


def operations(target, thrown=THROWN):
    """Steps that use a generator, or any object with the same methods."""
    calls = ["send(None)", "send('sent')", "close()", *[f"throw({args})" for args in thrown]]
    return [f"next({target})", *[f"{target}.{call}" for call in calls]]


def awaitables(thrown=THROWN):
    """Expressions that make an awaitable from the async generator `g`."""
    calls = ["asend(None)", "asend('sent')", "aclose()", *[f"athrow({args})" for args in thrown]]
    return ["anext(g)", "anext(g, 'default')", *[f"g.{call}" for call in calls]]
