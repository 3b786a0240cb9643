"""What looks at the running frame: super(), locals(), eval() and exec()."""

import ast

from internal.scenarios.helpers import Pause
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("scopes")


@topic.scenario("gen", "coro", "agen")
def super_after_a_yield():
    class Base:
        def name(self):
            return "base"

    class Child(Base):
        def subject(self):
            print(" ", super().name())
            yield 1
            print(" ", super().name())

    g = Child().subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", tags=["delegation"])
def super_as_the_delegate():
    class Base:
        def subject(self):
            yield 1
            return "from the base"

    class Child(Base):
        def subject(self):
            print("  result", (yield from super().subject()))

    g = Child().subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def super_takes_the_rebound_self():
    class Base:
        def name(self):
            return self.label

    class Child(Base):
        def __init__(self, label):
            self.label = label
        def subject(self):
            self = yield super().name()
            yield super().name()

    g = Child("first").subject()
    step(lambda: g.send(None))
    step(lambda: g.send(Child("second")))


@topic.scenario("gen", "coro", "agen")
def locals_is_a_snapshot():
    def subject(count):
        before = locals()
        yield 1
        count += 1
        locals()["count"] = 10
        print(" ", before["count"], locals()["count"], count, sorted(locals()))

    g = subject(0)
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def locals_has_free_variables():
    def make(shared):
        def subject():
            yield shared
            yield locals()["shared"]
        def change(value):
            nonlocal shared
            shared = value
        return subject(), change

    g, change = make("before")
    step(lambda: next(g))
    change("after")
    step(lambda: next(g))


@topic.scenario("gen", "coro", "agen")
def eval_sees_its_variables():
    def subject(count):
        got = yield 1
        print(" ", eval("count + got"))

    g = subject(5)
    step(lambda: g.send(None))
    step(lambda: g.send(2))


@topic.scenario("gen", "coro", "agen")
def exec_cannot_rebind_its_variables():
    def subject(count):
        exec("count = 10; print('  inside exec', count)")
        yield 1
        print("  after", count)

    g = subject(0)
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def defined_by_exec():
    space = {"scale": 10}
    exec("def subject():\n    yield scale\n    yield scale\n", space)
    g = space["subject"]()
    step(lambda: next(g))
    space["scale"] = 100
    step(lambda: next(g))
    step(lambda: g.close())


@topic.scenario("coro", tags=["syntax:top-level-await"])
def top_level_await():
    space = {"pause": Pause("waiting")}
    code = compile("got = await pause", "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    g = eval(code, space)
    step(lambda: g.send(None))
    step(lambda: g.send("sent"))
    step(lambda: space["got"])


@topic.scenario("coro", tags=["syntax:top-level-await"])
def top_level_await_gives_a_value():
    code = compile("[await pause]", "<cell>", "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    g = eval(code, {"pause": Pause("waiting")})
    step(lambda: g.__name__)
    step(lambda: g.send(None))
    step(lambda: g.send("sent"))


@topic.scenario("coro", tags=["syntax:top-level-await"])
def top_level_await_is_closed():
    source = "try:\n    await pause\nfinally:\n    cleaned = True\n"
    space = {"pause": Pause("waiting")}
    g = eval(compile(source, "<cell>", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), space)
    step(lambda: g.send(None))
    step(lambda: g.close())
    step(lambda: space["cleaned"])
