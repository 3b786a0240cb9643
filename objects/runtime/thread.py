"""Each thread's state, and calling out from the mirror to a program's own code."""

from _thread import _local
from collections.abc import Callable
from functools import partial
from sys import modules
from typing import TYPE_CHECKING, Any
from weakref import ref

from attrs import define, field

from internal.host import monitoring
from internal.host.memory import CALL, address_of
from internal.host.stack import with_anchor
from internal.host.thread import LIMIT, REMAINING, ROOM, HostThread
from objects.runtime.frames import link_frames
from objects.runtime.values import NO_FRAME, Result

if TYPE_CHECKING:
    from objects.frame import Frame, ThreadState

_GREENLET = "greenlet._greenlet"

_this_thread = _local()
_greenlets: dict[int, tuple[ThreadState, object]] = {}
"""By address, the state of each greenlet, and a weak reference that removes the entry."""
_states: set[ref[ThreadState]] = set()
_state_class: type[ThreadState]


@define(eq=False, repr=False, weakref_slot=False)
class ThreadBase(HostThread):
    """What the runtime keeps in a `ThreadState`."""

    # Any: the VM's `Loop`, which this package cannot import.
    spare_loop: Any = field(init=False, default=None)
    """The first of those that are not in use."""


def start_threads(cls: type[ThreadState]) -> None:
    """The mirror imports this module, so `objects/binding/` has to pass it the class."""
    global _state_class
    _state_class = cls


def _new_state() -> ThreadState:
    tstate = _state_class()
    _states.add(ref(tstate, _states.discard))
    return tstate


def running_frames() -> list[Frame]:
    """Those of every thread and greenlet."""
    frames = []
    for reference in [*_states]:
        tstate = reference()
        frame = NO_FRAME if tstate is None else tstate.current_frame
        while frame is not NO_FRAME:
            frames.append(frame)
            frame = frame.previous
    return frames


def _PyThreadState_GET() -> ThreadState:
    """The state of the Python thread that is calling. Its `exc_info` starts as an empty item.

    A body that runs on a goroutine of its own has the state of the thread that resumed it.
    """
    try:
        tstate: ThreadState = _this_thread.tstate
    except AttributeError:
        pass
    else:
        return _state_of_greenlet(tstate) if _GREENLET in modules else tstate
    # Making it can start the collector, and a finalizer can then make one first.
    _this_thread.__dict__.setdefault("tstate", _new_state())
    return _PyThreadState_GET()


def _state_of_greenlet(of_thread: ThreadState) -> ThreadState:
    """A switch of greenlets swaps the stack, the depth and the exceptions in CPython's state.

    It knows nothing of ours, so each greenlet has a state of its own.
    """
    try:
        current = CALL[modules[_GREENLET].getcurrent]
    except RuntimeError:  # The interpreter is exiting.
        return of_thread
    key = address_of(current)
    if key not in _greenlets:
        if current is None or current.parent is None:
            return of_thread
        _greenlets.setdefault(key, (_new_state(), ref(current, partial(_greenlets.pop, key))))
    return _greenlets[key][0]


def _PyEval_NoToolsForUnwind(tstate: ThreadState) -> bool:
    """Whether no debugger or profiler is watching frames unwind. A port with none says True."""
    tools = monitoring.global_tools(tstate)
    return not tools or not tools[monitoring.PY_UNWIND]


def call_out(function: Callable[..., object], /, *args: object) -> Result:
    """Call code that raises, and bring its exception back as a value.

    It finds the stack as in CPython: at the guest's own depth, and with the frames that a throw()
    is passing through.
    """
    try:
        return with_anchor(_PyThreadState_GET(), _call_out, function, args), None
    except BaseException as err:
        return None, err


def _call_out(
    tstate: ThreadState,
    anchor: int,
    throw_anchor: int,
    function: Callable[..., object],
    args: tuple[object, ...],
) -> object:
    counts, top = tstate.counts, tstate.current_frame
    if top is not NO_FRAME and top.link is None:
        link_frames(tstate, top, throw_anchor)
    limit = counts[LIMIT]
    own_depth, left = limit - counts[REMAINING], limit - tstate.depth
    counts[REMAINING] = left if left > ROOM else ROOM
    try:
        return function(*args)
    finally:
        counts[REMAINING] = counts[LIMIT] - own_depth
