"""Steps that evaluate expressions, and often also run the instruction that uses their values.

An expression that fails has changed nothing, so its step can give way to a slower one, which starts
again at the same instruction. That is also how a real error, such as a NameError, gets raised.
"""

from typing import TYPE_CHECKING

from internal.host.frames import POSITIONS
from internal.host.thread import REMAINING, ROOM
from objects.frame import Frame, ThreadState
from objects.generator import GeneratorSend
from objects.structs import Generator
from vm.ceval import Exit
from vm.interpreter.expressions import NO_SELF, Expression
from vm.interpreter.quick import EMPTY, give_way, is_plain, only_binds_arguments
from vm.interpreter.showing import Loop

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction
    from vm.interpreter.steps import Step

_ADD = 0
"""The argument of BINARY_OP for `+`."""
_SEND = vars(Generator)["send"]
_DEEPEST_SEND = 32
"""A generator that is shown links the frames beneath it that were not, and unlinks them when it
yields. So a quick send must have few of those, or a long pipeline would take quadratic time."""


class Run:
    """Some expressions, with the instruction that they start at and the one that uses them."""

    __slots__ = ("arguments", "first", "functions", "last", "slower", "start", "user", "values")

    def __init__(
        self, start: Instruction, values: list[Expression], user: Instruction, slower: Step
    ) -> None:
        self.start, self.values, self.user, self.slower = start, values, user, slower
        self.functions = [value.evaluate for value in values]
        self.first, self.last = self.functions[0], self.functions[-1]
        self.arguments = self.functions[2:]  # if it is a call

    def step(self) -> Step:
        values, user = self.values, self.user
        match len(values), user.opname:
            case 1, "STORE_FAST":
                return self.assign
            case 2, "STORE_FAST_STORE_FAST" if len({*user.arg}) == 2:
                return self.assign_two
            case 3, "CALL" if user.oparg == 1 and values[0].name == "send":
                return self.send
            case count, "CALL" if count == user.arg.operands and values[1] is NO_SELF:
                return self.call_routed
            case 1, "BINARY_OP" if user.oparg == _ADD and type(values[0].constant) is int:
                return self.add
            case 1, "POP_JUMP_IF_TRUE" | "POP_JUMP_IF_FALSE":
                return self.branch
            case 1, _ if values[0].slot is not None:
                return self.push_variable
        return self.push_one if len(values) == 1 else self.push_several

    def push_variable(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            frame.stack.append(frame.fast[self.start.arg].cell_contents)
        except Exception:
            return give_way(frame, self.start, self.slower)
        return self.user.index

    def push_one(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            frame.stack.append(self.first(frame.fast))
        except Exception:
            return give_way(frame, self.start, self.slower)
        return self.user.index

    def push_several(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            fast = frame.fast
            frame.stack += [function(fast) for function in self.functions]
        except Exception:
            return give_way(frame, self.start, self.slower)
        return self.user.index

    def assign(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            value, cell = self.first(frame.fast), frame.fast[self.user.oparg]
            if cell == EMPTY or type(old := cell.cell_contents) is int or is_plain(old):
                cell.cell_contents = value
                return self.user.next
            frame.stack.append(value)
        except Exception:
            return give_way(frame, self.start, self.slower)
        return self.user.slow

    def assign_two(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        """`a, b = left, right`"""
        try:
            fast, (top, beneath) = frame.fast, self.user.arg
            left, right = self.first(fast), self.last(fast)
            a, b = fast[beneath], fast[top]
            if (a == EMPTY or type(old := a.cell_contents) is int or is_plain(old)) and (
                b == EMPTY or type(old := b.cell_contents) is int or is_plain(old)
            ):
                b.cell_contents, a.cell_contents = right, left
                return self.user.next
            frame.stack += left, right
        except Exception:
            return give_way(frame, self.start, self.slower)
        return self.user.slow

    def send(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
        """`variable.send(value)`, which goes straight to the mirror, as SEND does."""
        try:
            gen, value = frame.fast[self.start.arg].cell_contents, self.last(frame.fast)
        except Exception:
            return give_way(frame, self.start, self.slower)
        frame.instr_ptr, frame.next_instr = self.user.index, self.user.next
        if (
            type(gen) is not Generator
            or Generator.send is not _SEND  # type: ignore[attr-defined]
            or not (type(value) is int or is_plain(value))
            or frame.previous is not loop.entry
            or tstate.depth > _DEEPEST_SEND
            or tstate.exc_info.exc_value is not None  # type: ignore[union-attr]  # it is running
            or tstate.counts[REMAINING] < 2 * ROOM
        ):
            return self.push_several(tstate, frame, loop)
        if frame.at:
            POSITIONS[frame.at] = self.user.position
        value, err = GeneratorSend(gen, value)
        if err is None:
            frame.stack.append(value)
        return frame, err

    def call_routed(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        """`function(a, b)`, which makes a generator."""
        try:
            fast = frame.fast
            function = self.first(fast)
            if not only_binds_arguments(tstate, function):
                return give_way(frame, self.start, self.push_several)
            arguments = [argument(fast) for argument in self.arguments]
        except Exception:
            return give_way(frame, self.start, self.slower)
        frame.instr_ptr, frame.next_instr = self.user.index, self.user.next
        frame.stack.append(function(*arguments))
        return self.user.next

    def add(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        """`await result + 1`, whose left operand is already on the stack."""
        if type(frame.stack[-1]) is not int:
            return give_way(frame, self.start, self.push_one)
        frame.instr_ptr, frame.next_instr = self.user.index, self.user.next
        frame.stack[-1] += self.start.arg
        return self.user.next

    def branch(self, tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            jumps = self.first(frame.fast) is (self.user.opname == "POP_JUMP_IF_TRUE")
        except Exception:
            return give_way(frame, self.start, self.slower)
        return self.user.arg if jumps else self.user.next
