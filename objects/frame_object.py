"""The frame object that `gi_frame` and `sys._getframe` give. Not part of genobject.c."""

from collections.abc import MutableMapping
from sys import _current_frames
from types import FrameType
from typing import ClassVar
from weakref import ref

from attrs import define

from internal.host.disguise import passes_for
from internal.host.lifetime import Pointer
from internal.host.slots import GetSet, meth_noargs
from internal.host.stand_in import stands_in_for
from objects.code import CO_OPTIMIZED
from objects.errors import NULL, Error, PyErr_SetString, Result
from objects.frame import FRAME_EXECUTING, FRAME_STATE_FINISHED, FRAME_STATE_SUSPENDED, Frame
from objects.frame_locals import FrameLocals, variables
from objects.genobject import PyGenObject


def _PyFrame_GetFrameObject(frame: Frame, gen: PyGenObject) -> FrameObject:
    """A frame's one frame object, made when it is first asked for."""
    f = None if frame.frame_obj is None else frame.frame_obj()
    if f is None:
        f = FrameObject(frame, Pointer(gen))
        frame.frame_obj = ref(f)
    return f


def _PyFrame_ClearExceptCode(gen: PyGenObject) -> None:
    """Let go of a generator's frame. Its variables live on only if a frame object shows them."""
    frame = gen.gi_iframe
    del gen.gi_iframe
    if frame.instr_ptr <= frame.program.start + 1:
        # A frame that never started is left standing just past its first RESUME.
        frame.instr_ptr = frame.program.start + 3
    if frame.traceback_frame is not None:
        frame.traceback_frame.move_to(frame.program.instructions[frame.instr_ptr].offset)
        frame.traceback_frame.take_locals(variables(frame))
        frame.traceback_frame.keep(frame.localsplus)


def as_seen_by_guest(host: FrameType | None) -> FrameType | FrameObject | None:
    frame = stands_in_for(host)
    if frame is None or frame.owner is None:
        return host
    return _PyFrame_GetFrameObject(frame, frame.owner)


def namespace(frame: Frame) -> MutableMapping[str, object] | FrameLocals:
    """`f_locals`. Top-level code has a real namespace, except inside a comprehension."""
    if frame.f_locals is None or frame.f_code.co_flags & CO_OPTIMIZED or variables(frame):
        return FrameLocals(frame)
    return frame.f_locals


def _generator(f: FrameObject) -> PyGenObject | None:
    gen = f._frame.owner or f._generator()
    return None if gen is None or FRAME_STATE_FINISHED(gen.gi_frame_state) else gen


def frame_getback(f: FrameObject) -> Result:
    if f._frame.owner is not None:
        host: FrameType | None
        for host in _current_frames().values():
            while host is not None and stands_in_for(host) is not f._frame:
                host = host.f_back
            if host is not None:
                return as_seen_by_guest(host.f_back), None
    return None, None


def frame_getlineno(f: FrameObject) -> Result:
    return f._frame.program.instructions[f._frame.instr_ptr].position[0], None


def frame_setlineno(f: FrameObject, value: object) -> Error:
    if value is NULL:
        msg = "attribute 'f_lineno' of 'frame' objects cannot be deleted"
        return PyErr_SetString(AttributeError, msg)
    if type(value) is not int:
        return PyErr_SetString(ValueError, "lineno must be an integer")
    return PyErr_SetString(ValueError, "f_lineno can only be set in a trace function")


def frame_getlasti(f: FrameObject) -> Result:
    return f._frame.program.instructions[f._frame.instr_ptr].offset, None


def frame_clear(f: FrameObject) -> Result:
    gen = _generator(f)
    if gen is None:
        f._frame.localsplus[:] = [NULL] * len(f._frame.program.local_names)
        f._frame.f_locals = None
        if f._frame.traceback_frame is not None:
            f._frame.traceback_frame.frame.clear()
    elif gen.gi_frame_state is FRAME_EXECUTING:
        return None, PyErr_SetString(RuntimeError, "cannot clear an executing frame")
    elif FRAME_STATE_SUSPENDED(gen.gi_frame_state):
        return None, PyErr_SetString(RuntimeError, "cannot clear a suspended frame")
    else:
        gen.Finalize()
    return None, None


@passes_for("frame")
@define(eq=False, repr=False, getstate_setstate=False)
class FrameObject:
    _frame: Frame
    _generator: Pointer[PyGenObject]
    f_trace: object = None
    f_trace_lines: bool = True
    f_trace_opcodes: bool = False

    f_back = GetSet(frame_getback)
    f_lineno = GetSet(frame_getlineno, frame_setlineno)
    f_lasti = GetSet(frame_getlasti)
    f_code: ClassVar[GetSet[FrameObject]] = GetSet(lambda f: (f._frame.f_code, None))
    f_locals: ClassVar[GetSet[FrameObject]] = GetSet(lambda f: (namespace(f._frame), None))
    f_generator: ClassVar[GetSet[FrameObject]] = GetSet(lambda f: (_generator(f), None))
    f_globals: ClassVar[GetSet[FrameObject]] = GetSet(
        lambda f: (f._frame.f_funcobj.__globals__, None)
    )
    f_builtins: ClassVar[GetSet[FrameObject]] = GetSet(
        lambda f: (f._frame.f_funcobj.__builtins__, None)
    )
    clear = meth_noargs(frame_clear)

    def __repr__(self) -> str:
        code = self._frame.f_code
        where = f"file {code.co_filename!r}, line {self.f_lineno}, code {code.co_name}"
        return f"<frame at {id(self):#x}, {where}>"
