"""Each thread's state, and calling out from the mirror to a program's own code."""

from _thread import _local
from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import define, field

from internal.host import monitoring
from internal.host.frames import link, unlink_all
from internal.host.memory import PREVIOUS, SHIFT, WORDS
from internal.host.thread import LIMIT, REMAINING, ROOM, HostThread
from objects.runtime.values import NO_FRAME, Result

if TYPE_CHECKING:
    from objects.frame import Frame, ThreadState


@define(eq=False, repr=False, weakref_slot=False)
class ThreadBase(HostThread):
    """What the runtime keeps in a `ThreadState`."""

    spare_entry: Frame = field(init=False, default=NO_FRAME)
    """An entry frame that no eval loop is using."""


class _Current(_local):
    def __init__(self, cls: type[ThreadState]) -> None:
        self.tstate = cls()


class _Threads:
    """The thread's state is made on first use, when its class has been defined."""

    current: _Current


threads = _Threads()


def start_threads(cls: type[ThreadState]) -> None:
    threads.current = _Current(cls)


def _PyThreadState_GET() -> ThreadState:
    """The state of the Python thread that is calling. Its `exc_info` starts as an empty item.

    A body that runs on a goroutine of its own has the state of the thread that resumed it.
    """
    return threads.current.tstate


def _PyEval_NoToolsForUnwind(tstate: ThreadState) -> bool:
    """Whether no debugger or profiler is watching frames unwind. A port with none says True."""
    return not tstate.monitoring_version[0] or not monitoring.is_watched(monitoring.PY_UNWIND)


def call_out(function: Callable[..., object], /, *args: object) -> Result:
    """Call code that raises, and bring its exception back as a value.

    It finds the stack as in CPython: at the guest's own depth, and with the frames that are only
    delegating, or that a throw() is passing through.
    """
    tstate = threads.current.tstate
    counts, top, word = tstate.counts, tstate.current_frame, 0
    own_depth = counts[LIMIT] - counts[REMAINING]
    left = counts[LIMIT] - tstate.depth
    counts[REMAINING] = left if left > ROOM else ROOM
    if top is not NO_FRAME and not top.link:
        word = (WORDS[tstate.top] >> SHIFT) + PREVIOUS
        below = WORDS[word]
    try:
        if word:
            link(top, word)
        return function(*args), None
    except BaseException as err:
        return None, err
    finally:
        if word:
            try:
                unlink_all(top, word)
            finally:
                WORDS[word] = below
        counts[REMAINING] = counts[LIMIT] - own_depth
