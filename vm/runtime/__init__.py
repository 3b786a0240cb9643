"""The rest of the runtime: what the mirror's half of the eval loop calls.

See `objects/runtime/`. Here the eval loop itself is `vm/interpreter/`.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from internal.host.exceptions import add_traceback
from internal.host.hiding import steal
from internal.host.thread import LIMIT, handle_pending
from objects.runtime import Error, New, PyErr_SetString, Result, Stolen

if TYPE_CHECKING:
    from objects.frame import Frame, ThreadState


class _Interpreter:
    """The way into `vm/interpreter/`, which imports the mirror and so has to fill this in."""

    run: Callable[[ThreadState, Frame, Error], Result]
    fire_exception: Callable[[Frame, int, int, BaseException], BaseException]


interpreter = _Interpreter()


def _PyEval_EvalFrame(tstate: ThreadState, frame: Frame, throwflag: Stolen[Error]) -> Result:
    """Run a frame until it yields, returns or fails, and give the value or the error.

    What was sent is on top of the stack, even in a frame that has not started. With `throwflag`,
    the frame begins by raising that.

    This must also suspend or finish the generator, which the translated code does when it is called
    in CPython's order: `_PyEval_EvalFrameDefault` first, and then `YIELD_VALUE` or `RETURN_VALUE`
    and `INTERPRETER_EXIT`, or for an error `exit_unwind`. Before that, `stopiteration_error` is
    called only where CPython's compiler puts its handler: in a `def` or a generator expression that
    has started, and not in a lambda or a top-level `await`.
    """
    return interpreter.run(tstate, frame, steal(throwflag))


def _PyFrame_StackPush(frame: Frame, value: Stolen[object]) -> None:
    """Push a value on a frame's stack."""
    frame.stack.append(value)


def _PyFrame_StackPop(frame: Frame) -> New[object]:
    """Take the value on top of a frame's stack."""
    # Not `pop()`: the host looks for signals, and switches threads, after a call to C.
    stack = frame.stack
    value = stack[-1]
    del stack[-1]
    return value


def STACK_LEVEL(frame: Frame) -> int:
    """How many values are on a frame's stack."""
    return len(frame.stack)


def get_exception_handler(frame: Frame, offset: int) -> tuple[bool, int, int, bool]:
    """Look up a code unit in the exception table.

    Gives whether it has a handler, how many values stay on the stack, where the handler starts, and
    whether it also wants the place of the error. Only `exception_unwind` calls this, so a port that
    finds handlers in its own way can do without it.
    """
    found: tuple[bool, int, int, bool] = frame.program.instructions[offset].catch
    return found


def PyTraceBack_Here(frame: Frame, err: BaseException) -> None:
    """Add the frame, at `frame.instr_ptr`, to the front of an error's traceback.

    A port that finds handlers in its own way can do without this too.
    """
    instruction = frame.program.instructions[frame.instr_ptr]
    add_traceback(err, frame.frame_obj, 2 * frame.instr_ptr, instruction.line)


def do_monitor_exc(
    frame: Frame, instr: int, event: int, err: Stolen[BaseException]
) -> BaseException:
    """Tell the tools that watch this event (PEP 669). Gives `err`, or the error of one that fails.

    A port with no such tools gives `err`.
    """
    return interpreter.fire_exception(frame, instr, event, err)


def _Py_EnterRecursivePy(tstate: ThreadState) -> Error:
    """Count one more frame, and give a RecursionError if that is too many. It counts even then."""
    tstate.depth = depth = tstate.depth + 1
    if depth > tstate.counts[LIMIT]:
        return PyErr_SetString(RecursionError, "maximum recursion depth exceeded")
    return None


def _Py_LeaveRecursiveCallPy(tstate: ThreadState) -> None:
    """Count one frame less."""
    tstate.depth -= 1


def _Py_HandlePending(tstate: ThreadState) -> Error:
    """Run signal handlers and whatever else is waiting, and give the error if one fails."""
    return handle_pending() if tstate.pending[0] else None
