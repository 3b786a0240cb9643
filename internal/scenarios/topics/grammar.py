"""`yield`, `yield from` and `await` in every place where the grammar allows them.

A compiler must keep whatever it has worked out so far while the frame is suspended. Each function
here is the body of `subject`, and its decorator lists what is sent to each `yield` in turn.
tests/tools/conform/test_grammar.py checks that no field of any `ast` node is left out.
"""

import ast
from textwrap import indent

from internal.scenarios.helpers import Countdown, Guard, Pause, Prompt, describe, run
from internal.scenarios.kinds import through_pause
from internal.scenarios.source import body_of, definition_of, edited
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic, name_of

topic = Topic("grammar")


def subject_of(function):
    return f"def subject():\n{indent(body_of(function), '    ')}"


def steps_of(function):
    """One to start it, and then one for each reply in its decorator."""
    replies = [None, *map(ast.unparse, definition_of(function).decorator_list[0].args)]
    return "\n".join(["g = subject()", *(f"step(lambda: g.send({reply}))" for reply in replies)])


def as_yield_from(node):
    return through_pause(node, "yield from") if isinstance(node, ast.Yield) else ()


def place(*replies):
    """A scenario with each `yield` as it is, one with `yield from`, and one with `await`."""

    def add_each(function):
        name, subject, steps = name_of(function), subject_of(function), steps_of(function)
        topic.add(f"yield-{name}", "gen", subject, steps)
        topic.add(f"yield_from-{name}", "gen", edited(subject, as_yield_from), steps)
        topic.add(f"await-{name}", "coro", subject, steps)

    return add_each


def async_place(*replies):
    """The same for a place in an `async def`, which may not have `yield from`."""

    def add_each(function):
        topic.add(f"yield-{name_of(function)}", "agen", subject_of(function), steps_of(function))
        add_await(function)

    return add_each


def await_place(*replies):
    """One scenario, for a place where only `await` may be."""
    return add_await


def add_await(function):
    topic.add(f"await-{name_of(function)}", "coro", subject_of(function), steps_of(function))


# Operators.
@place(10, 3, 2)
def binary_operator():
    return (yield 1) - ((yield 2) - (yield 3))


@place(5, 0)
def unary_operator():
    return [-(yield 1), not (yield 2)]


@place(7, 0, 8)
def and_or():
    return (yield 1) and (yield 2) and (yield 3) or (yield 4) or (yield 5)


@place(True, "a", False, "b")
def conditional_expression():
    return [(yield 2) if (yield 1) else (yield 3), (yield 5) if (yield 4) else (yield 6)]


@place(3, 2, 5)
def chained_comparison():
    return ["kept", (yield 1) > (yield 2) > (yield 3) > (yield 4)]


@place(2, [1, 2], None)
def membership_and_identity():
    return [(yield 1) in (yield 2), None is (yield 3)]


@place(5, 6)
def named_expression():
    return [first := (yield 1), (yield first), first]


# Containers.
@place("a", "b")
def list_item():
    return [0, (yield 1), [0, (yield 2)]]


@place("a", "b")
def tuple_item():
    return 0, (yield 1), (0, (yield 2))


@place(8)
def set_item():
    return {7, (yield 1), 9} == {7, 8, 9}


@place("b", "B")
def dict_key_and_value():
    return {"a": "A", (yield 1): (yield 2)} == {"a": "A", "b": "B"}


@place([1, 2], 3)
def starred_item():
    return [0, *(yield 1), (yield 2)]


@place({"b": 2}, 3)
def unpacked_dict():
    return {"a": 1, **(yield 1), "c": (yield 2)} == {"a": 1, "b": 2, "c": 3}


@place("text", 1)
def subscript():
    return (yield 1)[(yield 2)]


@place(1, 6, 2)
def slice_():
    return "abcdefg"[(yield 1):(yield 2):(yield 3)]


@place(KeyError("text"))
def attribute():
    return (yield 1).args[0]


# Strings.
@place("a", "b")
def f_string():
    return f"<{(yield 1)}|{(yield 2)!r}>"


@place(7, 3)
def f_string_format():
    return f"<{(yield 1):>{(yield 2)}}>"


@place("a", "b")
def t_string():
    return t"<{(yield 1)}|{(yield 2)}>".values


@place(7, 3)
def t_string_format():
    return t"<{(yield 1):>{(yield 2)}}>".interpolations[0].format_spec


# Calls.
@place(print, "b")
def callee_and_argument():
    (yield 1)(" ", "a", (yield 2))


@place("a", "b")
def method_argument():
    items = []
    items.append([(yield 1), (yield 2)])
    return items


@place("a", "b")
def keyword_argument():
    def pair(first, second):
        return [first, second]
    return pair(second=(yield 1), first=(yield 2))


@place(["b", "c"], "d")
def starred_argument():
    print(" ", "a", *(yield 1), (yield 2))


@place("a", {"second": "b"})
def unpacked_keywords():
    def pair(first, second):
        return [first, second]
    return pair(first=(yield 1), **(yield 2))


# Definitions. All of these run in the frame that makes the definition.
@place("a", "b")
def default():
    def pair(first=(yield 1), second=(yield 2)):
        return [first, second]
    return pair()


@place("a", "b")
def keyword_only_default():
    def pair(first=(yield 1), *, second=(yield 2)):
        return [first, second]
    return pair()


@place("a")
def lambda_default():
    return (lambda word=(yield 1): word)()


@place("a")
def async_def_default():
    async def child(word=(yield 1)):
        return word
    return run(child())


@place(lambda made: [made], lambda made: made())
def decorator():
    @(yield 1)
    @(yield 2)
    def word():
        return "a"
    return word


@place(lambda made: run(made()))
def async_def_decorator():
    @(yield 1)
    async def word():
        return "a"
    return word


@place(lambda made: made.word)
def class_decorator():
    @(yield 1)
    class Holder:
        word = "a"
    return Holder


@place(KeyError)
def class_base():
    class Mine((yield 1)):
        pass
    return issubclass(Mine, KeyError)


@place(lambda name, bases, space: name)
def class_keyword():
    class Mine(metaclass=(yield 1)):
        pass
    return Mine


# Simple statements.
@place("ignored")
def expression_statement():
    yield 1
    print("  resumed")


@place("a")
def return_():
    return (yield 1)


@place("a", 0, 1)
def assignment():
    items = [None, None]
    items[(yield 2)] = word = items[(yield 3)] = yield 1
    return [word, items]


@place("abc", 0)
def unpacking():
    items = [None]
    first, items[(yield 2)], last = yield 1
    return [first, items, last]


@place("abc", 0)
def starred_target():
    items = [None]
    first, *items[(yield 2)] = yield 1
    return [first, items]


@place(5)
def augmented_name():
    def change():
        nonlocal total
        total = 100
    total = 1
    total += [(yield 1), change()][0]
    return total


@place(1, 5)
def augmented_item():
    items = [10, 20]
    items[(yield 1)] -= yield 2
    return items


@place(0, 5)
def augmented_attribute():
    class Box:
        total = 10
    boxes = [Box()]
    boxes[(yield 1)].total -= yield 2
    return boxes[0].total


@place("a", "b", 0)
def annotated_assignment():
    items = [None]
    word: str = yield 1
    items[(yield 3)]: str = yield 2
    return [word, items]


@place(0, 1)
def del_():
    items = ["a", "b", "c"]
    del items[(yield 1)], items[(yield 2)]
    return items


@place(True, False, "the message")
def assert_():
    assert (yield 1), (yield 2)
    assert (yield 3), (yield 4)


@place(KeyError("raised"))
def raise_():
    raise (yield 1)


@place(KeyError("raised"), OSError("cause"))
def raise_from():
    try:
        raise (yield 1) from (yield 2)
    except KeyError as exc:
        return [describe(exc), describe(exc.__cause__)]


# Compound statements.
@place(False, True, None)
def if_():
    if (yield 1):
        yield 2
    elif (yield 3):
        yield 4
    else:
        yield 5


@place(True, None, False, None)
def while_():
    while (yield 1):
        yield 2
    else:
        yield 3


@place("ab", None, None, None)
def for_():
    for letter in (yield 1):
        yield letter
    else:
        yield 2


@place(1, 0)
def for_target():
    items = [None, None]
    for items[(yield 1)] in "ab":
        pass
    return items


@place(Guard("a"), Guard("b"), None)
def with_item():
    with (yield 1), (yield 2) as name:
        yield name


@place(0)
def with_target():
    items = [None]
    with Guard("a") as items[(yield 1)]:
        return items


@place(None, None, None)
def try_else_finally():
    try:
        yield 1
    except KeyError:
        print("  never printed")
    else:
        yield 2
    finally:
        yield 3


@place(OSError, KeyError, None)
def except_():
    try:
        raise KeyError("raised")
    except (yield 1):
        print("  never printed")
    except (yield 2) as exc:
        yield 3
        return describe(exc)


@place("a", None)
def finally_after_return():
    try:
        return [(yield 1)]
    finally:
        yield 2


@place(None, None, None, None)
def finally_after_continue_and_break():
    for letter in "abc":
        try:
            yield letter
            if letter == "a":
                continue
            break
        finally:
            yield 2
    return letter


@place(KeyError, None, None)
def except_star():
    try:
        raise ExceptionGroup("both", [KeyError(1), OSError(2)])
    except* (yield 1) as group:
        yield 2
        print(" ", describe(group.exceptions[0]))
    except* OSError as group:
        yield 3
        print(" ", describe(group.exceptions[0]))


@place(None)
def except_star_leaves_the_rest():
    try:
        try:
            raise ExceptionGroup("both", [KeyError(1), OSError(2)])
        except* KeyError:
            yield 1
    except ExceptionGroup as rest:
        return describe(rest.exceptions[0])


@place(None, None, None)
def except_star_else_finally():
    try:
        yield 1
    except* KeyError:
        print("  never printed")
    else:
        yield 2
    finally:
        yield 3


@place([1, 2], None)
def match_subject_and_body():
    match (yield 1):
        case [only]:
            print("  never printed")
        case [first, second]:
            yield second
            return first


@place(False, True)
def match_guard():
    match [1, 2]:
        case [first, _] if (yield first):
            print("  never printed")
        case [_, second] if (yield second):
            return [first, second]


# A comprehension's first iterable belongs to the frame around it, so it may have any of the three.
@place([1, 2])
def list_comprehension_iterable():
    return ["kept", [n + 10 for n in (yield 1)]]


@place([1, 2])
def set_comprehension_iterable():
    return {n + 10 for n in (yield 1)} == {11, 12}


@place([1, 2])
def dict_comprehension_iterable():
    return {n: n + 10 for n in (yield 1)} == {1: 11, 2: 12}


@place([1, 2])
def generator_expression_iterable():
    return list(n + 10 for n in (yield 1))


# The rest of a comprehension may only await.
@await_place("a", "b")
async def list_comprehension_item():
    return ["kept", [await Pause(n) for n in [1, 2]]]


@await_place("a", "b")
async def set_comprehension_item():
    return {await Pause(n) for n in [1, 2]} == {"a", "b"}


@await_place("a", "A")
async def dict_comprehension_item():
    return {await Pause("key"): await Pause("value") for n in [1]} == {"a": "A"}


@await_place("a")
async def generator_expression_item():
    items = (await Pause(n) for n in [1])
    return await items.__anext__()


@await_place(False, True)
async def comprehension_condition():
    return [n for n in [1, 2] if await Pause(n)]


@await_place("ab", "c")
async def comprehension_inner_iterable():
    return [letter for n in [1, 2] for letter in await Pause(n)]


@await_place(0)
async def comprehension_target():
    items = [None]
    return [items[0] for items[await Pause(1)] in "a"]


# Statements that only an `async def` may have.
@async_place(Countdown(2), None, None, None)
async def async_for():
    async for number in (yield 7):
        yield number
    else:
        yield 8


@async_place(1, 0)
async def async_for_target():
    items = [None, None]
    async for items[(yield 1)] in Countdown(2):
        pass
    print(" ", items)


@async_place(Countdown(2))
async def async_comprehension_iterable():
    print(" ", [number async for number in (yield 7)])


@async_place(0, None)
async def async_with_item():
    async with [Prompt()][(yield 1)] as name:
        yield name


@async_place(0)
async def async_with_target():
    items = [None]
    async with Prompt() as items[(yield 1)]:
        print(" ", items)


# One inside another.
@topic.scenario("gen", "agen")
def yield_in_yield():
    def subject():
        print("  got", (yield (yield 1)))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send('a'))
    step(lambda: g.send('b'))


@topic.scenario("gen")
def yield_in_yield_from():
    def subject():
        return (yield from (yield 1))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(Pause(2)))
    step(lambda: g.send('a'))


@topic.scenario("gen")
def yield_from_in_yield():
    def subject():
        yield (yield from Pause(1))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send('a'))
    step(lambda: g.send(None))


@topic.scenario("gen", "coro")
def delegation_in_delegation():
    def subject():
        return (yield from (yield from Pause(1)))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(Pause(2)))
    step(lambda: g.send('a'))


@topic.scenario("agen")
def await_in_yield():
    async def subject():
        yield await Pause(1)

    g = subject()
    a = g.asend(None)
    step(lambda: a.send(None))
    step(lambda: a.send('a'))
    step(lambda: run(g.asend(None)))


@topic.scenario("agen")
def yield_in_await():
    async def subject():
        await (yield 1)

    g = subject()
    step(lambda: run(g.asend(None)))
    step(lambda: run(g.asend(Pause(2))))


# What is parsed in a way of its own.
@topic.scenario("gen", "agen")
def yield_of_nothing_or_a_tuple():
    def subject():
        yield
        yield 1, 2

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def yield_of_a_starred_tuple():
    def subject():
        yield 1, *[2, 3]

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("coro")
def await_binds_before_power_and_minus():
    async def subject():
        return -await Pause(1) ** 2

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(3))


# What makes a function a generator.
@topic.scenario("gen")
def lambda_with_yield():
    g = (lambda: [(yield 1), (yield 2)])()
    step(lambda: g.send(None))
    step(lambda: g.send('a'))
    step(lambda: g.send('b'))


@topic.scenario("gen")
def lambda_with_yield_from():
    g = (lambda: (yield from Pause(1)))()
    step(lambda: g.send(None))
    step(lambda: g.send('a'))


@topic.scenario("gen", "agen")
def unreachable_yield_still_counts():
    def subject():
        print("  started")
        if False:
            yield 1

    g = subject()
    print("made")
    step(lambda: g.send(None))


@topic.scenario("gen")
def inner_yield_does_not_count():
    def outer():
        def nested():
            yield 1
        [lambda: (yield 2)]
        return "plain"

    step(lambda: outer())
