"""A chain of frames that reaches the recursion limit."""

from internal.scenarios.helpers import caught, near_the_limit, run
from internal.scenarios.steps import step
from internal.scenarios.topic import Topic

topic = Topic("recursion")


# Each starts near the limit, so that its chain is short.
@topic.scenario("gen", "coro", tags=["delegation"])
def endless_delegation():
    def subject():
        yield from subject()

    def resume():
        step(lambda: type(caught(lambda: g.send(None))) is RecursionError)
        step(lambda: g.send(None))

    g = subject()
    near_the_limit(resume)


@topic.scenario("gen")
def endless_for_loops():
    def subject():
        for value in subject():
            yield value

    def resume():
        step(lambda: type(caught(lambda: g.send(None))) is RecursionError)
        step(lambda: g.send(None))

    g = subject()
    near_the_limit(resume)


@topic.scenario("agen")
def endless_async_for_loops():
    async def subject():
        async for value in subject():
            yield value

    def resume():
        step(lambda: type(caught(lambda: g.asend(None).send(None))) is RecursionError)
        step(lambda: run(g.asend(None)))

    g = subject()
    near_the_limit(resume)


@topic.scenario("gen", "coro", tags=["delegation"])
def recursion_error_unwinds_every_frame():
    def inner():
        open_frames[0] += 1
        try:
            yield from inner()
        finally:
            open_frames[0] -= 1

    def subject():
        try:
            yield from inner()
        except RecursionError:
            print("  still open:", open_frames[0])
        yield 1

    def resume():
        step(lambda: g.send(None))

    open_frames = [0]
    g = subject()
    near_the_limit(resume)
    step(lambda: g.send(None))
