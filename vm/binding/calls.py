"""Connects the host to the VM: above all a routed function's call, once its arguments are bound."""

from collections.abc import Callable
from types import CodeType
from typing import Any

from internal.host import monitoring, routing
from internal.host.audit import filter_audit_hooks
from internal.host.disguise import set_class
from internal.host.frames import ReplaceableSlot
from internal.host.patches import patch_frames
from internal.host.rebuilding import patch_code_type
from internal.host.stack import calling_function
from internal.host.thread import LIMIT, REMAINING, ROOM
from objects import vm_hooks
from objects.binding import IterableCoroutine, frame_objects
from objects.binding.collector import patch_collector
from objects.frame import FRAME_OWNED_BY_THREAD, Frame
from objects.macros import CO_GENERATOR, CO_ITERABLE_COROUTINE
from objects.runtime import NO_FRAME, NULL, Error
from objects.runtime.thread import _PyThreadState_GET
from vm.bytecodes import INTERPRETER_EXIT, RETURN_GENERATOR
from vm.eval_gen import GenClose
from vm.interpreter.program import program_of
from vm.interpreter.showing import Loop

observer: Callable[[CodeType], None] | None = None
"""Is told of the code of each generator, coroutine and async generator that is made."""

_MARKED_GENERATOR = CO_GENERATOR | CO_ITERABLE_COROUTINE


# Any: a cell, or what stands for one.
def start(variables: list[Any], namespace: routing.Namespace | None) -> object:
    """Run the rest of the call, which is its RETURN_GENERATOR."""
    tstate = _PyThreadState_GET()
    function, code, address = calling_function(tstate)
    depth = tstate.depth
    entered = None if tstate.counts[REMAINING] > ROOM else tstate.enter()
    try:
        if entered is not None and tstate.depth > tstate.counts[LIMIT]:
            raise RecursionError("maximum recursion depth exceeded")
        program = program_of(code, address)
        if program.layout.replaceable_slots:
            for slot in program.layout.replaceable_slots:
                variables[slot] = ReplaceableSlot(variables[slot], slot)
        if observer is not None:
            observer(code)

        loop = tstate.spare_loop or Loop()
        entry, tstate.spare_loop = loop.entry, loop.next_spare
        entry.previous = tstate.current_frame
        frame = Frame()
        frame.fast = (*variables, namespace, function, code)
        frame.stack = []
        frame.program = program
        frame.f_executable = code
        frame.f_funcobj = function
        frame.frame_obj = NULL
        frame.instr_ptr = frame.next_instr = program.start
        frame.at = frame.return_offset = 0
        frame.owner = FRAME_OWNED_BY_THREAD
        frame.generator = frame.link = None
        frame.previous = entry
        RETURN_GENERATOR(tstate, frame, 0)
        gen = INTERPRETER_EXIT(tstate, entry)
        entry.previous, loop.next_spare, tstate.spare_loop = NO_FRAME, tstate.spare_loop, loop
        if code.co_flags & _MARKED_GENERATOR == _MARKED_GENERATOR:
            set_class(gen, IterableCoroutine)
        return gen
    finally:
        tstate.depth = depth
        if entered is not None:
            tstate.leave(entered)


def _close_delegate(yf: object) -> Error:
    """The mirror marks a generator as running while it closes the delegate, and expects no raise.

    So if memory runs out in the mirror's own code, the error must come back as a value.
    """
    try:
        return GenClose(yf)
    except BaseException as err:
        return err


def _prepare_host() -> None:
    patch_frames(frame_objects.generator_of, frame_objects.clear)
    monitoring.prepare()
    patch_code_type()
    patch_collector()
    filter_audit_hooks()


routing.hook.start, routing.hook.prepare = start, _prepare_host
vm_hooks.GenClose = _close_delegate
