"""One body, written for a generator, as each of the three kinds; and what can be done to each."""

import ast
from textwrap import dedent, indent

KINDS = ("generator", "coroutine", "async_generator")


def own_nodes(node):
    """Those that run in the same frame: the body of a function that it defines does not."""
    is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda)
    for child in [node.args] if is_function else ast.iter_child_nodes(node):
        yield child
        yield from own_nodes(child)


def with_awaits(body, awaitables):
    """Turn each node of the given types into an `await`, and leave the layout as it is."""
    edits = []
    for node in own_nodes(ast.parse(body)):
        if type(node) in awaitables:
            keyword = "yield" if isinstance(node, ast.Yield) else "yield from"
            edits += [
                (node.lineno, node.col_offset, len(keyword), f"await {awaitables[type(node)]}("),
                (node.end_lineno, node.end_col_offset, 0, ")"),
            ]
    lines = [bytearray(line) for line in body.encode().split(b"\n")]  # ast counts in bytes
    for number, column, length, text in sorted(edits, reverse=True):
        lines[number - 1][column : column + length] = text.encode()
    return b"\n".join(lines).decode()


def define(kind, body, header="f()"):
    """The source of a function of that kind."""
    body = dedent(body).strip("\n")
    if kind == "coroutine":
        body = with_awaits(body, {ast.Yield: "pause", ast.YieldFrom: "Await"})
    if kind == "async_generator":
        body = with_awaits(body, {ast.YieldFrom: "Await"}).replace("return ", "return; ")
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
