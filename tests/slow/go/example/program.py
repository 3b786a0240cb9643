"""The Go example's program. With an argument, that of `sequences_test.go` instead."""

import itertools
import sys


def tally():
    total = 0
    try:
        while True:
            total += yield total
    except KeyError:
        return total
    finally:
        print("  tally: finally")


def outer():
    try:
        return (yield (yield from tally()))
    finally:
        print("  outer: finally")


def stubborn():
    while True:
        try:
            yield "again"
        except GeneratorExit:
            pass


def reluctant():
    """Unlike `stubborn`, it does not show when it is finalized, which is later in Go."""
    try:
        yield "first"
    except GeneratorExit:
        yield "last"


def over_reluctant():
    return (yield from reluctant())


def describe(exc):
    return ": ".join([type(exc).__name__, *map(str, exc.args)])


def show(method, *args):
    try:
        print("  gives", method(*args))
    except BaseException as exc:
        print("  raises", describe(exc))


def main():
    print("send and throw")
    gen = tally()
    show(gen.send, 1)
    show(gen.send, None)
    show(gen.send, 5)
    show(gen.throw, KeyError())

    print("delegation")
    gen = outer()
    show(gen.send, None)
    show(gen.send, 7)
    show(gen.throw, KeyError())
    show(gen.send, "done")

    print("close")
    gen = outer()
    show(gen.send, None)
    show(gen.close)

    def selfish():
        return (yield from gen)

    print("re-entry")
    gen = selfish()
    show(gen.send, None)

    print("dropped")
    show(outer().send, None)

    print("dropped, and ignoring GeneratorExit")
    show(stubborn().send, None)


STEPS = [
    lambda gen: gen.send(3 if gen.gi_suspended else None),
    lambda gen: gen.send(4),
    lambda gen: gen.throw(KeyError()),
    lambda gen: gen.throw(StopIteration(5)),
    lambda gen: gen.throw(GeneratorExit()),
    lambda gen: gen.close(),
]


def sequences():
    for body in (tally, outer, stubborn, over_reluctant):
        for steps in itertools.product(STEPS, repeat=3):
            print(body.__name__)
            gen = body()
            for step in steps:
                show(step, gen)
            del gen


sys.unraisablehook = lambda unraisable: print("  unraisable", describe(unraisable.exc_value))
sequences() if sys.argv[1:] else main()
