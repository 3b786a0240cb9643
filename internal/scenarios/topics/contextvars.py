"""A generator has no context of its own: it sees that of whoever resumes it."""

import asyncio
import contextvars

from internal.scenarios.steps import step
from internal.scenarios.topic import Topic

topic = Topic("contextvars")


@topic.scenario("gen", "coro", "agen")
def context_is_the_resumers():
    var = contextvars.ContextVar("var", default="unset")

    def subject():
        print("  sees", var.get())
        yield 1
        print("  sees", var.get())
        yield 2
        print("  sees", var.get())

    def resume_with(value):
        var.set(value)
        step(lambda: g.send(None))

    g = subject()
    contextvars.Context().run(resume_with, "first")
    contextvars.Context().run(resume_with, "second")
    step(lambda: g.send(None))


@topic.scenario("gen", "coro", "agen")
def context_change_reaches_the_resumer():
    var = contextvars.ContextVar("var", default="unset")

    def subject():
        var.set("from inside")
        yield 1

    g = subject()
    step(lambda: g.send(None))
    step(lambda: var.get())
    step(lambda: g.close())


@topic.scenario("gen", "coro")
def context_token_from_another_resumer():
    var = contextvars.ContextVar("var")

    def subject():
        token = var.set("from inside")
        try:
            yield 1
        finally:
            try:
                var.reset(token)
            except ValueError:
                print("  made in another context")

    g = subject()
    step(lambda: contextvars.Context().run(g.send, None))
    step(lambda: g.close())


@topic.scenario("gen", "coro", tags=["delegation"])
def context_of_a_delegates_cleanup():
    var = contextvars.ContextVar("var", default="unset")

    def inner():
        try:
            yield 1
        finally:
            print("  sees", var.get())

    def subject():
        yield from inner()

    closer = contextvars.Context()
    closer.run(var.set, "the closer's")
    g = subject()
    step(lambda: g.send(None))
    step(lambda: closer.run(g.close))


@topic.scenario("coro")
def context_of_each_task():
    var = contextvars.ContextVar("var")

    async def child(name):
        var.set(name)
        await asyncio.sleep(0)
        print("  child sees", var.get())
        return name

    async def main():
        var.set("main")
        print(await asyncio.gather(child("first"), child("second")), var.get())

    asyncio.run(main())
