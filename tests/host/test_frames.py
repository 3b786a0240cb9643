"""The tricks that touch the host's frames and thread state."""

import _thread
import sys
import traceback
import weakref
from concurrent.futures import ThreadPoolExecutor

import pytest

import vm  # noqa: F401  # importing it hides the host's tricks
from internal.host.exceptions import chain, pop_handled, push_handled, reraise
from internal.host.hiding import hide, steal
from internal.host.memory import uninterrupted
from internal.host.stack import calling_function
from internal.host.thread import LIMIT, HostThread, handle_pending, unobserved
from tests.support.commands import python


def test_a_hidden_function_is_in_no_stack_or_traceback():
    @hide
    def hidden(call):
        for _ in "loop":
            pass
        return call()

    assert hidden(lambda: sys._getframe(1)) is sys._getframe()
    with pytest.raises(ZeroDivisionError) as caught:
        hidden(lambda: 1 / 0)
    assert [entry.name for entry in traceback.extract_tb(caught.tb)[1:]] == ["<lambda>"]


@pytest.mark.parametrize("entry", ["vm", "internal.runner.launcher", "internal.recorder.session"])
def test_whatever_runs_inside_the_guest_is_hidden_once_it_is_loaded(entry):
    program = f"""if True:
        import sys, {entry}
        from internal.host.hiding import is_hidden
        inside = "objects.", "vm.", "internal.host.", "internal.runner.", "internal.recorder."
        for name, module in sys.modules.items():
            for f in vars(module).values() if name.startswith(inside) else ():
                if getattr(f, "__globals__", None) is vars(module) and not is_hidden(f.__code__):
                    print(name, f.__name__)
    """
    assert python("-c", program) == (0, "", "")


def test_a_hidden_function_keeps_its_builtins(monkeypatch):
    hidden, plain = hide(lambda: ascii("a")), lambda: ascii("a")
    monkeypatch.setattr("builtins.ascii", lambda text: "patched")
    assert (hidden(), plain()) == ("'a'", "patched")


def test_a_stolen_variable_leaves_the_callee_the_only_reference():
    def callee(also, value):
        gone = weakref.ref(value)
        del also, value
        return gone() is None

    @hide
    def caller():
        value = set()
        return callee(value, steal(value)), value

    assert caller() == (True, None)
    with pytest.raises(SyntaxError, match="one local variable"):
        hide(lambda: steal(sys.path))


def test_a_function_finds_the_one_that_called_it_even_through_c():
    def callee(_=None):
        return calling_function(HostThread())[0]

    def caller():
        return callee(), *map(callee, "a")

    assert caller() == (caller, caller)


def reach():
    try:
        return reach() + 1
    except RecursionError:
        return 0


def test_room_is_given_and_taken_back():
    usual = reach()
    assert unobserved(reach) > 10 * usual
    assert reach() == usual


def test_the_depth_is_that_of_the_callers_caller_even_if_the_limit_changes():
    thread, limit = HostThread(), sys.getrecursionlimit()

    def slot():
        entry = thread.enter()
        depth = thread.depth
        sys.setrecursionlimit(limit + 10)
        thread.leave(entry)
        return depth

    usual = reach()
    try:
        assert slot() == limit - usual - 1
        assert reach() == usual + 10
    finally:
        sys.setrecursionlimit(limit)


def test_each_thread_has_its_own_state():
    with ThreadPoolExecutor(1) as other:
        theirs = other.submit(HostThread).result()
        assert theirs.top[0] != HostThread().top[0]
        assert theirs.counts[LIMIT] == sys.getrecursionlimit()


def test_the_handled_exception_can_be_swapped():
    error = KeyError()
    previous = push_handled(error)
    seen = sys.exception()
    pop_handled(previous)
    assert (seen, sys.exception()) == (error, None)


def test_reraise_leaves_the_context_alone():
    error = KeyError()
    try:
        raise OSError
    except OSError:
        with pytest.raises(KeyError):
            reraise(error)
    assert error.__context__ is None


def test_chaining_breaks_a_cycle_and_adds_no_traceback():
    raised, handled = KeyError(), OSError()
    handled.__context__ = raised
    chain(raised, handled)
    assert (raised.__context__, handled.__context__, raised.__traceback__) == (handled, None, None)


def test_a_signal_waits_for_a_request_in_hidden_code():
    class Interrupting:
        __del__ = _thread.interrupt_main

    absolute = uninterrupted(abs)

    @hide
    def work(triggers):
        del triggers[0]
        for _ in "a loop":
            triggers.append(type(len(triggers)))
        return absolute[-1], type(handle_pending())

    assert work([Interrupting()]) == (1, KeyboardInterrupt)
