"""send, throw and close, on every kind in every state."""

import threading

from internal.scenarios.helpers import Manager, Steps, caught, describe, handled
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import common, created, suspended

topic = Topic("protocol")


def bare():
    def subject():
        got = yield 1
        print("  got", got)
        yield 2


def finally_():
    def subject():
        try:
            got = yield 1
            print("  got", got)
        finally:
            print("  finally")


def catches():
    def subject():
        try:
            yield 1
        except Exception as exc:
            print("  caught", describe(exc))
        yield 2


def swallows():
    def subject():
        try:
            yield 1
        except BaseException as exc:
            print("  swallowed", describe(exc))
        yield 2
        yield 3


def returns():
    def subject():
        try:
            yield 1
        except BaseException as exc:
            print("  caught", describe(exc))
            return 7
        return 8


def raises():
    def subject():
        try:
            yield 1
        finally:
            raise OSError("cleanup failed")


def stops():
    def subject():
        try:
            yield 1
        finally:
            raise StopIteration("leaked")


def in_handler():
    def subject():
        try:
            raise OSError("handled")
        except OSError:
            yield 1
            raise


def with_():
    def subject():
        with Manager():
            yield 1
        yield 2


def reenters(inside):
    def subject():
        inside()
        yield 1


def reenters_later(inside):
    def subject():
        yield 1
        inside()
        yield 2


def reenters_in_try(inside):
    def subject():
        try:
            yield 1
            inside()
            yield 2
        finally:
            print("  finally")


def over_bare():
    def inner():
        got = yield 1
        return got

    def subject():
        got = yield from inner()
        print("  result", got)


def over_finally():
    def inner():
        try:
            yield 1
        finally:
            print("  inner finally")

    def subject():
        try:
            yield from inner()
        finally:
            print("  outer finally")


def over_catches():
    def inner():
        try:
            yield 1
        except Exception as exc:
            print("  inner caught", describe(exc))
            yield 2

    def subject():
        yield from inner()
        yield 3


def over_swallows():
    def inner():
        try:
            yield 1
        except BaseException as exc:
            print("  inner swallowed", describe(exc))
        yield 2

    def subject():
        try:
            yield from delegate
        except RuntimeError as exc:
            print("  outer caught", describe(exc))
            yield from delegate

    delegate = inner()


def over_returns():
    def inner():
        try:
            yield 1
        except BaseException:
            return 7
        return 8

    def subject():
        try:
            got = yield from inner()
        except GeneratorExit:
            print("  outer caught GeneratorExit")
            raise
        print("  result", got)
        yield 2


def over_raises():
    def inner():
        try:
            yield 1
        finally:
            raise OSError("cleanup failed")

    def subject():
        try:
            yield from inner()
        except OSError as exc:
            print("  outer caught", describe(exc))
            yield 2


def bare_over_raises():
    def inner():
        try:
            yield 1
        finally:
            raise OSError("cleanup failed")

    def subject():
        yield from inner()


def over_chain():
    def inner():
        try:
            got = yield 1
            return got
        finally:
            print("  inner finally")

    def middle():
        try:
            return (yield from inner())
        finally:
            print("  middle finally")

    def subject():
        try:
            got = yield from middle()
            print("  result", got)
        finally:
            print("  outer finally")


def over_iterator():
    def subject():
        try:
            got = yield from Steps()
            print("  result", got)
        finally:
            print("  finally")


def over_object():
    class Delegate(Steps):
        def send(self, value):
            print("  delegate send", value)
            return "from send"
        def throw(self, exc, *rest):
            print("  delegate throw", describe(exc))
            return "from throw"
        def close(self):
            print("  delegate close")

    def subject():
        try:
            yield from Delegate()
        finally:
            print("  finally")


def over_ending():
    class Delegate(Steps):
        def send(self, value):
            raise StopIteration("from send")
        def throw(self, exc, *rest):
            raise StopIteration("from throw")
        def close(self):
            raise StopIteration("from close")

    def subject():
        got = yield from Delegate()
        print("  result", got)
        yield 2


def over_failing():
    class Delegate(Steps):
        def send(self, value):
            raise OSError("from send")
        def throw(self, exc, *rest):
            raise OSError("from throw")
        def close(self):
            raise OSError("from close")

    def subject():
        try:
            yield from Delegate()
        except OSError as exc:
            print("  caught", describe(exc))
            yield 2


def over_reenters(inside):
    def inner():
        inside()
        yield 1
        inside()

    def subject():
        yield from inner()
        yield 2


def running(subject, operation):
    def inside():
        operation(g)

    g = subject()
    repeat(lambda: g.send(None))


def finished(subject, operation):
    g = subject()
    repeat(lambda: g.send(None))
    operation(g)
    step(lambda: g.send(None))


def failed(subject, operation):
    g = subject()
    step(lambda: g.throw(OSError('fatal')))
    operation(g)
    step(lambda: g.send(None))


def closed(subject, operation):
    g = subject()
    step(lambda: g.close())
    operation(g)
    step(lambda: g.send(None))


def dropped_suspended(subject, operation):
    g = subject()
    step(lambda: g.send(None))
    operation(g)
    print("dropped")


def dropped_finished(subject, operation):
    g = subject()
    repeat(lambda: g.send(None))
    operation(g)
    print("dropped")


EVERY_CALL = common(
    "next", "send_none", "send_value", "throw_class", "throw_instance", "throw_exit", "throw_stop",
    "close",
)
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[bare, finally_, catches, swallows, returns, raises, stops, in_handler, with_],
    states=[suspended],
    operations=EVERY_CALL,
)
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[catches],
    states=[created, finished, failed, closed],
    operations=EVERY_CALL,
)
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[reenters, reenters_later, reenters_in_try],
    states=[running],
    operations=common("next", "send_value", "throw_class", "close"),
)
topic.matrix(
    kinds=["wrapper"],
    bodies=[returns],
    states=[created, suspended, finished],
    operations=common("next", "send_none", "send_value", "throw_class", "throw_exit", "close"),
)
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[
        over_bare, over_finally, over_catches, over_swallows, over_returns, over_raises,
        over_chain, over_iterator, over_object, over_ending, over_failing, bare_over_raises,
    ],
    states=[suspended],
    operations=common("next", "send_value", "throw_instance", "throw_exit", "throw_stop", "close"),
    tags=["delegation"],
)
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[over_reenters],
    states=[running],
    operations=common("send_none", "throw_class", "close"),
    tags=["delegation"],
)
topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[bare, finally_, returns, in_handler, with_],
    states=[dropped_suspended, dropped_finished],
    operations=common("del"),
    tags=["finalization", "refcount"],
)
topic.matrix(
    kinds=["gen", "coro"],
    bodies=[over_finally, over_returns, over_chain, over_iterator, over_object],
    states=[dropped_suspended],
    operations=common("del"),
    tags=["finalization", "refcount", "delegation"],
)


@topic.scenario("gen", "coro")
def return_value_stays_whole():
    def subject(value):
        yield 1
        return value

    for value in [None, 0, (), (1, 2), ((1,),), [1]]:
        g = subject(value)
        g.send(None)
        step(lambda: g.send(None))


@topic.scenario("gen", "coro")
def returns_an_exception():
    def subject():
        yield 1
        return StopIteration("a value")

    g = subject()
    g.send(None)
    step(lambda: describe(caught(lambda: g.send(None)).value))


@topic.scenario("gen", "coro")
def close_returns_value():
    def subject():
        try:
            yield 1
        except GeneratorExit:
            return "total"

    g = subject()
    g.send(None)
    step(lambda: g.close())
    step(lambda: g.close())


@topic.scenario("gen", "coro", "agen")
def close_again_after_refusal():
    def subject():
        try:
            yield 1
        except GeneratorExit:
            try:
                yield 2
            finally:
                print("  finally")

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.close())
    step(lambda: g.close())
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", "agen")
def close_raises_exit_subclass():
    class Leave(GeneratorExit):
        pass

    def subject():
        try:
            yield 1
        finally:
            raise Leave("leaving")

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.close())


@topic.scenario("gen", "coro", "agen")
def raises_stop_async_iteration():
    def subject():
        yield 1
        raise StopAsyncIteration("leaked")

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", "wrapper")
def wrong_argument_counts():
    def subject():
        yield 1

    g = subject()
    step(lambda: type(caught(lambda: g.send())) is TypeError)
    step(lambda: type(caught(lambda: g.send(None, None))) is TypeError)
    step(lambda: type(caught(lambda: g.close(None))) is TypeError)
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def for_loop():
    def subject():
        yield 1
        yield 2
        return "unseen"

    g = subject()
    for value in g:
        print(value)
    for value in g:
        print("again", value)
    step(lambda: list(subject()))
    step(lambda: next(g, "default"))
    step(lambda: iter(g) is g)


@topic.scenario("gen")
def for_loop_break_leaves_it_open():
    def subject():
        try:
            yield 1
            yield 2
        finally:
            print("  finally")

    g = subject()
    for value in g:
        break
    step(lambda: list(g))


@topic.scenario("gen")
def for_loop_over_itself():
    def subject():
        for value in g:
            yield value

    g = subject()
    step(lambda: next(g))
    step(lambda: next(g))


@topic.scenario("gen")
def expression():
    def source():
        print("  source evaluated")
        return [1, 2, 3]

    g = (n * scale for n in source())
    print("made")
    scale = 10
    step(lambda: next(g))
    scale = 100
    step(lambda: g.send("ignored"))
    step(lambda: g.close())
    step(lambda: next(g))


@topic.scenario("gen")
def cells_outlive_yields():
    def subject():
        count = 0
        def bump():
            nonlocal count
            count += 1
            return count
        yield bump
        yield count

    g = subject()
    bump = next(g)
    step(lambda: bump())
    step(lambda: next(g))
    step(lambda: g.close())
    step(lambda: bump())


@topic.scenario("gen", "coro", "agen")
def value_stack_survives():
    def subject():
        print(" ", ["a", (yield 1), "b", (yield 2)])

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send("x"))
    step(lambda: g.send("y"))


@topic.scenario("gen", "coro")
def resumed_on_another_thread():
    def subject():
        yield 1
        print("  on the caller's thread:", threading.current_thread() is worker)
        yield 2

    def resume():
        step(lambda: g.send(None))

    g = subject()
    step(lambda: g.send(None))
    worker = threading.Thread(target=resume)
    worker.start()
    worker.join()
    step(lambda: g.send(None))


# CPython specializes a loop that has run a few times: FOR_ITER_GEN then enters the frame itself.
@topic.scenario("gen")
def warm_for_loop():
    def source(count, error):
        for value in range(count):
            yield value
        if error:
            raise error
        return "unseen"

    def subject(items):
        total = 0
        for value in items:
            total += value
        yield total

    for error in [None, None, KeyError("from the body"), StopIteration("leaked")]:
        step(lambda: next(subject(source(20, error))))
    spent = source(20, None)
    step(lambda: next(subject(spent)))
    step(lambda: next(subject(spent)))
    step(lambda: next(subject([1, 2])))


@topic.scenario("gen")
def for_loop_in_a_generator():
    def source():
        yield 1
        print("  handling", handled())
        yield 2
        return "unseen"

    def subject():
        try:
            raise OSError("around the loop")
        except OSError:
            for value in source():
                yield value
            else:
                print("  else")

    g = subject()
    repeat(lambda: next(g))
