"""Traceback entries for frames that the host never ran.

An entry needs a real frame object. One made by `PyFrame_New` from the guest's own code prints
exactly as a native one does, carets included.
"""

from ctypes import PYFUNCTYPE, c_void_p, py_object, pythonapi
from types import CodeType, FrameType, TracebackType

from internal.host import memory
from internal.host.exceptions import get_traceback, set_traceback
from internal.host.hiding import hide_module
from internal.host.stand_in import stands_in_for

_new_frame = PYFUNCTYPE(py_object, c_void_p, py_object, py_object, c_void_p)(
    ("PyFrame_New", pythonapi)
)


class TracebackFrame:
    """The one host frame object that stands for a guest frame in every traceback."""

    __slots__ = ("_code", "_fields", "_locals_end", "frame")

    def __init__(self, code: CodeType, globals: dict[str, object], locals: object) -> None:
        namespace = None if locals is None else id(locals)
        self.frame: FrameType = _new_frame(memory.thread_state_address(), code, globals, namespace)
        self._code = code
        self._fields = memory.interpreter_frame(self.frame)
        self._locals_end = self._fields.stackpointer

    def move_to(self, offset: int) -> None:
        # Short of its RESUME the frame would be incomplete, which a frame object must never be.
        offset = max(offset, 2 * memory.first_traceable(self._code)[0])
        self._fields.instr_ptr = memory.instruction_address(self._code, offset)

    def add_to(self, error: BaseException, guest: object, offset: int, line: int | None) -> None:
        """Record that an error passed an instruction, and forget the stand-in that ran it.

        A stand-in that the traceback kept would keep its callers, which no generator's frame does.
        """
        rest = get_traceback(error)
        if rest is not None and stands_in_for(rest.tb_frame) is guest:
            rest = rest.tb_next
        if rest is not None and stands_in_for(rest.tb_frame.f_back) is guest:
            memory.set_back(rest.tb_frame, self.frame)
        self.move_to(offset)
        set_traceback(error, TracebackType(rest, self.frame, offset, -1 if line is None else line))

    def take_locals(self, values: dict[str, object]) -> None:
        """Keep a finished frame's variables, for a debugger to find."""
        # `traceback.clear_frames` cannot know that the frame is in use, and may have emptied it.
        self._fields.stackpointer = self._locals_end
        if values:
            self.frame.f_locals.update(values)

    def keep(self, value: object) -> None:
        """Hold a value for as long as the frame lives, where CPython holds its value stack."""
        memory.push(self._fields, value)


hide_module(__name__)
hide_module(memory.__name__)
