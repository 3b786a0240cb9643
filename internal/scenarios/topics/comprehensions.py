"""Generator expressions and async comprehensions: their scopes, nesting, and `:=`."""

from internal.scenarios.helpers import Countdown, Pause, run
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("comprehensions")


@topic.scenario("gen")
def expression_keeps_its_variable_to_itself():
    n = "outside"
    g = (n for n in [1, 2])
    step(lambda: next(g))
    step(lambda: n)


@topic.scenario("gen")
def expression_finds_its_first_iterable_outside():
    def make(n):
        return (n for n in n)

    step(lambda: list(make([1, 2])))


@topic.scenario("gen")
def expression_evaluates_later_clauses_late():
    later, least = [1, 2], 0
    g = (m for n in [0] for m in later if m > least)
    later, least = [3, 4], 3
    step(lambda: list(g))


@topic.scenario("gen")
def expression_shares_one_variable_among_closures():
    g = (lambda: n for n in [1, 2])
    first = next(g)
    step(lambda: first())
    next(g)
    step(lambda: first())


@topic.scenario("gen")
def expression_in_a_class_body():
    scale = 10
    class Holder:
        scale = 100
        numbers = [1, 2]
        items = (n * scale for n in numbers)

    step(lambda: list(Holder.items))


@topic.scenario("gen")
def expression_in_an_expression():
    g = ((row + n for n in [1, 2]) for row in [10, 20])
    first = next(g)
    step(lambda: next(first))
    second = next(g)
    step(lambda: (list(first), list(second)))


@topic.scenario("gen")
def expression_over_an_expression():
    def loud(n):
        print("  makes", n)
        return n

    g = (n + 10 for n in (loud(n) for n in [1, 2]))
    repeat(lambda: next(g))


@topic.scenario("gen")
def expression_ends_after_an_error():
    g = (items[0] for items in [[1], None, [3]])
    step(lambda: next(g))
    try:
        next(g)
    except TypeError:
        print("failed")
    step(lambda: next(g))


@topic.scenario("gen")
def expression_binds_a_global():
    last = None
    g = ((last := n) for n in [1, 2])
    step(lambda: last)
    step(lambda: next(g))
    step(lambda: last)


@topic.scenario("gen")
def expression_binds_a_local_after_its_function_returns():
    def make():
        last = None
        return ((last := n) for n in [1, 2]), lambda: last

    g, look = make()
    step(lambda: next(g))
    step(lambda: look())


@topic.scenario("gen")
def expression_binds_through_two_levels():
    def function():
        total = 0
        rows = list(list((total := total + n) for n in row) for row in [[1, 2], [3]])
        return [rows, total]

    step(lambda: function())


@topic.scenario("gen", "coro", "agen")
def expression_binds_in_a_suspended_frame():
    def subject():
        made.append((last := n) for n in ["bound"])
        yield 1
        print(" ", last)

    made = []
    g = subject()
    step(lambda: g.send(None))
    step(lambda: next(made[0]))
    step(lambda: g.send(None))


@topic.scenario("coro")
def async_comprehension_of_each_sort():
    async def main():
        print([n async for n in Countdown(3) if n])
        print({n async for n in Countdown(2)} == {0, 1})
        print({n: -n async for n in Countdown(2)} == {0: 0, 1: -1})

    step(lambda: run(main()))


@topic.scenario("coro")
def async_comprehension_mixes_its_loops():
    async def main():
        print([[a, b] async for a in Countdown(2) for b in "x"])
        print([[a, b] for a in "xy" async for b in Countdown(1)])

    step(lambda: run(main()))


@topic.scenario("coro")
def async_comprehension_in_a_plain_one():
    async def main():
        return [[n async for n in Countdown(size)] for size in [1, 2]]

    step(lambda: run(main()))


@topic.scenario("coro")
def comprehension_keeps_its_variable_to_itself():
    async def subject():
        n = "outside"
        try:
            [await Pause(n) for n in [1, 2]]
        except KeyError:
            return n

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


@topic.scenario("coro")
def async_comprehension_binds_outside():
    async def main():
        items = [(last := n + 10) async for n in Countdown(2)]
        return [items, last]

    step(lambda: run(main()))


@topic.scenario("agen")
def expression_with_await_in_a_plain_function():
    def make():
        return ([n, await Pause(n)] for n in [1, 2])

    g = make()
    repeat(lambda: run(g.asend(None)))


@topic.scenario("agen")
def expression_with_an_async_comprehension():
    g = ([n async for n in Countdown(size)] for size in [1, 2])
    repeat(lambda: run(g.asend(None)))


@topic.scenario("agen")
def expression_over_an_async_expression():
    g = (n + 10 async for n in (n async for n in Countdown(2)))
    repeat(lambda: run(g.asend(None)))


@topic.scenario("agen")
def expression_binds_outside():
    last = None
    g = ((last := n) async for n in Countdown(2))
    step(lambda: run(g.asend(None)))
    step(lambda: last)
    step(lambda: run(g.aclose()))
