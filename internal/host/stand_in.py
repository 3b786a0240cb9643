"""Shows a running guest frame on the host's stack.

Whatever an instruction calls may look at its caller: a warning, `logging`, `sys._getframe`. So the
instructions run from inside a stand-in, a short piece of host code with the guest's file, name,
positions and globals, whose `f_locals` is a live view of the guest's variables.

A stand-in calls the handlers of a run of instructions. An opcode that only turns values into values
needs none: the stand-in applies the host's own, and keeps the results on the host's stack until a
handler needs them. It always finishes before the guest's frame suspends.
"""

from collections.abc import Callable
from functools import partial
from types import CodeType, FrameType
from typing import Any

from internal.host.assembler import Assembler, Label, Position
from internal.host.hiding import hide_module
from internal.host.slots import NULL

# Any: the view is a mapping only by registration, and the result is whatever a handler returned.
run: Callable[[CodeType, dict[str, object], Any], Any] = eval
"""Run a stand-in with the guest's globals and a view of its locals, which has a `frame`."""

_VARIABLES = (".frame", ".localsplus")
_FRAME, _LOCALSPLUS = range(2)
FUTURE_FLAGS = 0x1FE0000
_SUBSCRIPT = 26  # BINARY_OP's argument for a[b]
_RESUME_WITHOUT_SIGNALS = 2
_TEMPLATE = compile("", "", "exec")


def stands_in_for(host: FrameType | None) -> Any:  # Any: this package cannot name a guest's frame
    """The guest's frame that a host frame stands in for, or None."""
    if host is None or host.f_code.co_varnames != _VARIABLES:
        return None
    return getattr(host.f_locals, "frame", None)


class Builder:
    """Assembles one stand-in."""

    def __init__(self, code: CodeType, position: Position) -> None:
        self._code = code
        self._asm = asm = Assembler()
        self._held = 0  # how many of the VM's topmost values are on the host's stack instead
        self._most_held = 0
        asm.position = position
        asm.op("RESUME", _RESUME_WITHOUT_SIGNALS)
        asm.op("LOAD_LOCALS")
        asm.load_attr("frame")
        asm.op("STORE_FAST_LOAD_FAST", _FRAME << 4 | _FRAME)
        asm.load_attr("localsplus")
        asm.op("STORE_FAST", _LOCALSPLUS)

    def finish(self) -> CodeType:
        guest = self._code
        bytecode, locations = self._asm.assemble(guest.co_firstlineno)
        return _TEMPLATE.replace(
            co_code=bytecode,
            co_linetable=locations,
            co_consts=tuple(self._asm.consts),
            co_names=tuple(self._asm.names),
            co_varnames=_VARIABLES,
            co_nlocals=len(_VARIABLES),
            co_stacksize=self._most_held + 6,
            co_flags=guest.co_flags & FUTURE_FLAGS,
            co_filename=guest.co_filename,
            co_name=guest.co_name,
            co_qualname=guest.co_qualname,
            co_firstlineno=guest.co_firstlineno,
        )

    def at(self, position: Position) -> None:
        """Give what follows a position in the guest's source."""
        self._asm.position = position

    def set_instr_ptr(self, index: int) -> None:
        self._asm.load_const(index)
        self._asm.op("LOAD_FAST_BORROW", _FRAME)
        self._asm.op("STORE_ATTR", self._asm.name("instr_ptr"))

    def call(self, handler: object, arg: object) -> None:
        """Call `handler(frame, arg)`, and return what it returns unless that is None."""
        self.flush()
        asm, carry_on = self._asm, Label()
        asm.load_const(handler)
        asm.op("PUSH_NULL")
        asm.op("LOAD_FAST_BORROW", _FRAME)
        asm.load_const(arg)
        asm.op("CALL", 2)
        asm.op("COPY", 1)
        asm.op("POP_JUMP_IF_NONE", carry_on)
        asm.op("RETURN_VALUE")
        asm.place(carry_on)
        asm.op("POP_TOP")

    def call_view(self) -> None:
        """Return the result of calling the `call` attribute of the view of locals."""
        self._asm.op("LOAD_LOCALS")
        self._asm.load_attr("call")
        self._asm.op("PUSH_NULL")
        self._asm.op("CALL", 0)
        self._asm.op("RETURN_VALUE")

    def leave(self, index: int) -> None:
        """Move the frame on to an instruction, and return None."""
        self.flush()
        self.set_instr_ptr(index)
        # This goes nowhere. It runs a pending signal's handler while the stand-in still shows.
        self._asm.op("JUMP_BACKWARD", 0)
        self._asm.load_const(None)
        self._asm.op("RETURN_VALUE")

    def leave_unless(self, jump: str, index: int) -> None:
        """Pop a value, and leave for an instruction unless the host's `jump` is taken on it."""
        self._take(1)
        held, stay = self._held, Label()
        self._asm.op(jump, stay)
        self.leave(index)
        self._asm.place(stay)
        self._held = held

    def load_const(self, value: object) -> None:
        self._asm.load_const(value)
        self._give(1)

    def load_local(self, index: int) -> None:
        self._load_item(index)
        self._give(1)

    def store_local(self, index: int) -> None:
        self._take(1)
        self._select(index)
        self._asm.op("STORE_SUBSCR")

    def compute(self, opname: str, oparg: int, pops: int, pushes: int, peeks: int = 0) -> None:
        """Run a host opcode that only turns values into values.

        The values that it `peeks` at, beneath those it pops, are lent to it as copies. They must
        still be on the VM's stack if it raises.
        """
        if peeks:
            self.flush()
            for depth in range(peeks + pops, pops, -1):
                self._load_item(-depth)
            self._most_held = max(self._most_held, peeks + pops + pushes)
        self._take(pops)
        self._asm.op(opname, oparg)
        self._give(pushes)
        if peeks:
            self.flush()
            for _ in range(peeks):
                self._asm.op("POP_TOP")

    def invoke(self, opname: str, oparg: int, find: Callable[[int], object]) -> None:
        """Run CALL or CALL_KW. Going through a handler would add a frame, and C stack.

        `find` takes the id of the callable. If it gives a function, that is called instead, with
        the frame and the callable as its first arguments.
        """
        asm, has_self, ordinary = self._asm, Label(), Label()
        depth = oparg + (3 if opname == "CALL_KW" else 2)
        self._take(depth)
        asm.op("COPY", depth - 1)
        asm.load_const(NULL)
        asm.op("IS_OP")
        asm.op("POP_JUMP_IF_FALSE", has_self)
        asm.op("PUSH_NULL")
        self._replace(depth - 1)
        asm.place(has_self)

        for function in find, id:
            asm.load_const(function)
            asm.op("PUSH_NULL")
        asm.op("COPY", depth + 4)
        asm.op("CALL", 1)
        asm.op("CALL", 1)
        asm.op("COPY", 1)
        asm.op("POP_JUMP_IF_NONE", ordinary)
        asm.load_const(partial)
        asm.op("SWAP", 2)
        asm.op("LOAD_FAST_BORROW", _FRAME)
        asm.op("COPY", depth + 3)
        asm.op("CALL", 2)
        asm.op("SWAP", depth + 1)
        asm.place(ordinary)
        asm.op("POP_TOP")
        asm.op(opname, oparg)
        self._give(1)

    def iterate(self, index: int) -> None:
        """Push the next item of the iterator on top, or leave for an instruction if it has none."""
        self.flush()
        asm, exhausted, carry_on = self._asm, Label(), Label()
        self._load_item(-1)
        asm.op("FOR_ITER", exhausted)
        self._replace(1)
        asm.op("JUMP_FORWARD", carry_on)
        asm.place(exhausted)
        asm.op("END_FOR")
        asm.op("POP_ITER")
        self.leave(index)
        asm.place(carry_on)
        self._give(1)

    def name(self, name: str) -> int:
        """The index by which an opcode given to `compute` can refer to a name."""
        return self._asm.name(name)

    def flush(self) -> None:
        """Move the values held on the host's stack to the VM's."""
        if not self._held:
            return
        asm = self._asm
        if self._held > 1:
            asm.op("BUILD_TUPLE", self._held)
        asm.op("LOAD_FAST_BORROW", _LOCALSPLUS)
        asm.op("SWAP", 2)
        asm.op("LIST_EXTEND" if self._held > 1 else "LIST_APPEND", 1)
        asm.op("POP_TOP")
        self._held = 0

    def _give(self, count: int) -> None:
        self._held += count
        self._most_held = max(self._most_held, self._held)

    def _take(self, count: int) -> None:
        if self._held < count == 1:
            self._asm.op("LOAD_FAST_BORROW", _LOCALSPLUS)
            self._asm.op("LOAD_ATTR", self._asm.name("pop") << 1 | 1)
            self._asm.op("CALL", 0)
            self._give(1)
        elif self._held < count:
            self.flush()
            for depth in range(count, 0, -1):
                self._load_item(-depth)
                self._select(-depth)
                self._asm.op("DELETE_SUBSCR")
            self._give(count)
        self._held -= count

    def _replace(self, depth: int) -> None:
        """Pop the top of the host's stack into the place that is then at this depth."""
        self._asm.op("SWAP", depth + 1)
        self._asm.op("POP_TOP")

    def _select(self, index: int) -> None:
        self._asm.op("LOAD_FAST_BORROW", _LOCALSPLUS)
        self._asm.load_const(index)

    def _load_item(self, index: int) -> None:
        self._select(index)
        self._asm.op("BINARY_OP", _SUBSCRIPT)


hide_module(__name__)
hide_module(Assembler.__module__)
