"""The handled exception, chaining and tracebacks."""

import contextlib

from internal.scenarios.helpers import Manager, Noisy, caught, describe, frames, handled
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("exceptions")


@topic.scenario("gen", "coro", "agen")
def keeps_its_own_exception():
    def subject():
        try:
            raise KeyError("inside")
        except KeyError:
            yield 1
            print("  handling", handled())
        print("  handling", handled())

    g = subject()
    step(lambda: g.send(None))
    step(lambda: handled())
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: g.send(None))
        step(lambda: handled())


@topic.scenario("gen", "coro", "agen")
def sees_each_callers_exception():
    def subject():
        print("  handling", handled())
        yield 1
        print("  handling", handled())

    g = subject()
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: g.send(None))
    step(lambda: g.send(None))


@topic.scenario("gen", "coro", tags=["delegation"])
def delegate_sees_the_delegators_exception():
    def inner():
        yield 1
        print("  after send", handled())
        try:
            yield 2
        except KeyError as exc:
            print("  context", describe(exc.__context__))
        print("  after throw", handled())

    def subject():
        try:
            raise OSError("delegator")
        except OSError:
            yield from inner()

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen", "coro")
def interleaved_handlers():
    def subject(name):
        try:
            raise KeyError(name)
        except KeyError:
            yield 1
            raise

    first = subject("first")
    second = subject("second")
    step(lambda: first.send(None))
    step(lambda: second.send(None))
    step(lambda: first.send(None))
    step(lambda: second.send(None))


@topic.scenario("gen", "coro", "agen")
def bare_raise_takes_the_callers():
    def subject():
        yield 1
        raise

    g = subject()
    step(lambda: g.send(None))
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: g.send(None))


@topic.scenario("gen", "coro", "agen")
def throw_chains_to_its_own():
    def subject():
        try:
            try:
                raise OSError("inside")
            except OSError:
                yield 1
        except KeyError as exc:
            print("  context", describe(exc.__context__))

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))


@topic.scenario("gen", "coro", "agen")
def throw_does_not_chain_to_the_callers():
    def subject():
        try:
            yield 1
        except KeyError as exc:
            print("  context", describe(exc.__context__))

    g = subject()
    step(lambda: g.send(None))
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: g.throw(KeyError('thrown')))


@topic.scenario("gen", "coro", "agen")
def close_chains_to_the_callers():
    def subject():
        try:
            yield 1
        except GeneratorExit as exc:
            print("  context", describe(exc.__context__))
            raise

    g = subject()
    step(lambda: g.send(None))
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: g.close())


@topic.scenario("gen", "coro", "agen")
def throw_makes_no_context_cycle():
    error = KeyError("same")

    def subject():
        try:
            raise error
        except KeyError:
            yield 1

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(error))
    step(lambda: describe(error.__context__))


@topic.scenario("gen", "coro", "agen")
def leaked_stop_is_the_cause():
    def subject():
        yield 1
        raise StopIteration("leaked")

    def resume():
        g.send(None)

    g = subject()
    step(lambda: g.send(None))
    exc = caught(resume)
    step(lambda: type(exc) is RuntimeError)
    step(lambda: (describe(exc.__cause__), describe(exc.__context__), exc.__suppress_context__))


@topic.scenario("gen", "coro")
def stop_iteration_context():
    def subject(value):
        yield 1
        return value

    for value in [None, 7]:
        g = subject(value)
        g.send(None)
        try:
            raise OSError("outside")
        except OSError:
            step(lambda: describe(caught(lambda: g.send(None)).__context__))


@topic.scenario("gen", "coro", tags=["delegation"])
def traceback_crosses_delegators():
    def inner():
        yield 1
        raise OSError("deep")

    def subject():
        yield from inner()

    g = subject()
    g.send(None)
    step(lambda: frames(caught(lambda: g.send(None)).__traceback__))


@topic.scenario("gen", "coro")
def traceback_of_throw_before_start():
    def subject():
        print("  never printed")
        yield 1

    g = subject()
    tb = caught(lambda: g.throw(KeyError)).__traceback__
    step(lambda: frames(tb))
    tb = tb.tb_next.tb_next
    step(lambda: tb.tb_lineno - tb.tb_frame.f_code.co_firstlineno)


@topic.scenario("gen", "coro", "agen")
def yield_in_finally_holds_the_error():
    def subject():
        try:
            raise KeyError("pending")
        finally:
            yield 1

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def contextmanager():
    @contextlib.contextmanager
    def subject():
        try:
            yield 1
        except KeyError as exc:
            print("  caught", describe(exc))

    def block(error):
        with subject():
            raise error

    step(lambda: block(KeyError("swallowed")))
    step(lambda: block(StopIteration("passes through")))


@topic.scenario("gen", "coro")
def throw_prefers_the_given_traceback():
    def first():
        raise KeyError("first")

    def second():
        raise OSError("second")

    def subject():
        yield 1

    thrown, other = caught(first), caught(second)
    g = subject()
    g.send(None)
    caught(lambda: g.throw(thrown, None, other.__traceback__))
    step(lambda: frames(thrown.__traceback__)[-1])


@topic.scenario("gen", "coro", "agen")
def leaked_stop_subclass():
    class Done(StopIteration):
        pass

    def subject():
        yield 1
        raise Done("leaked")

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen")
def leaked_stop_from_next():
    def subject():
        yield next(iter([]))

    step(lambda: list(subject()))
    step(lambda: list(next(empty) for empty in [iter([])]))


@topic.scenario("gen", "coro", tags=["delegation"])
def leaked_stop_reaches_the_delegator():
    def inner():
        yield 1
        raise StopIteration("leaked")

    def subject():
        try:
            yield from inner()
        except RuntimeError as exc:
            print("  caught", describe(exc))

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", "agen", tags=["refcount"])
def unwinding_empties_the_stack():
    def subject():
        try:
            [Noisy(), (yield 1)]
        except KeyError:
            print("  handler")
        yield 2

    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))
    step(lambda: g.close())


@topic.scenario("gen", "coro")
def reraise_keeps_its_line():
    def subject():
        with Manager():
            yield 1
            print("  never printed")

    g = subject()
    frame = g.gi_frame
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))
    step(lambda: frame.f_lineno - frame.f_code.co_firstlineno)


@topic.scenario("gen", "coro")
def return_restores_the_callers_exception():
    def subject():
        try:
            raise KeyError("inside")
        except KeyError:
            yield 1
            return 7

    g = subject()
    step(lambda: g.send(None))
    try:
        raise OSError("outside")
    except OSError:
        step(lambda: g.send(None))
        step(lambda: handled())
    step(lambda: handled())
