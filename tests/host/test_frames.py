"""The tricks that touch the host's frames and thread state."""

import _thread
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor

import pytest

from internal.host import memory
from internal.host.exceptions import chain, pop_handled, push_handled, reraise
from internal.host.hiding import hide
from internal.host.recursion import depth, guarded, uncounted
from internal.host.signals import handle_pending
from internal.host.tracebacks import TracebackFrame
from tests.run.commands import python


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


def test_a_hidden_function_keeps_its_builtins(monkeypatch):
    hidden, plain = hide(lambda: ascii("a")), lambda: ascii("a")
    monkeypatch.setattr("builtins.ascii", lambda text: "patched")
    assert (hidden(), plain()) == ("'a'", "patched")


def test_a_frame_gives_the_function_that_made_it():
    def function():
        return memory.function_of(sys._getframe())

    assert function() is function


def test_a_host_with_another_layout_is_refused():
    program = """if True:
        import sys
        sys.getrecursionlimit = lambda: 12345
        import internal.host.memory
    """
    assert "internal structs are laid out differently" in python("-c", program).stderr


def reach():
    try:
        return reach() + 1
    except RecursionError:
        return 0


def test_refunded_frames_are_taken_back():
    usual = uncounted(0, reach)
    assert uncounted(20, reach) == usual + 20
    assert type(guarded(20, lambda: 1 / 0)[1]) is ZeroDivisionError
    assert uncounted(0, reach) == usual


def test_each_thread_has_its_own_depth():
    with ThreadPoolExecutor(1) as other:
        usual = other.submit(lambda: depth.remaining[0]).result()
        assert uncounted(20, other.submit(lambda: depth.remaining[0]).result) == usual
    assert sys.getrecursionlimit() - 10 < usual < sys.getrecursionlimit()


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


def test_pending_signals_are_handled_on_request():
    class Interrupting:
        __del__ = _thread.interrupt_main

    trigger, reached = Interrupting(), "nothing"
    with pytest.raises(KeyboardInterrupt):
        del trigger
        reached = "the request"
        handle_pending()
        reached = "too far"
    assert reached == "the request"


def test_a_made_up_traceback_prints_as_a_real_one():
    def fails(x):
        return [x, 1 / x]

    with pytest.raises(ZeroDivisionError) as caught:
        fails(0)
    real, error = caught.tb.tb_next, ZeroDivisionError()
    made = TracebackFrame(fails.__code__, globals(), None)
    made.add_to(error, object(), real.tb_lasti, real.tb_lineno)
    made.take_locals({"x": 0})
    assert "~~^~~" in traceback.format_tb(real)[0]
    assert traceback.format_tb(error.__traceback__) == traceback.format_tb(real)
    assert made.frame.f_locals == {"x": 0}
