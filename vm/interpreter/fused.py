"""Steps that evaluate expressions, and often also run the instruction that uses their values.

An expression that fails has changed nothing, so its step can give way to a slower one, which starts
again at the same instruction. That is also how a real error, such as a NameError, gets raised.
"""

from typing import TYPE_CHECKING

from internal.host.frames import POSITIONS
from internal.host.thread import REMAINING, ROOM
from objects.frame import Frame, ThreadState
from objects.generator import GeneratorSend
from objects.runtime import NULL
from objects.structs import Generator
from vm.ceval import Exit
from vm.interpreter.expressions import NO_SELF, Evaluate, Expression
from vm.interpreter.showing import Loop
from vm.interpreter.unseen import EMPTY, give_way, is_plain, only_binds_arguments

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction
    from vm.interpreter.steps import Step

_ADD = 0
"""The argument of BINARY_OP for `+`."""
_SEND = vars(Generator)["send"]
_DEEPEST_SEND = 32
"""A generator that is shown links the frames beneath it that were not, and unlinks them when it
yields. So a quick send must have few of those, or a long pipeline would take quadratic time."""


def fuse(values: list[Expression], user: Instruction, slow: int, start: int, slower: Step) -> Step:
    """The step for some expressions, which begin at `start` and end at `user`.

    `slow` is the index of the general step for `user`, and `slower` is the step to give way to.
    """
    if len(values) == 1 and user.opname == "STORE_FAST":
        return _assign(values[0].evaluate, user, slow, start, slower)
    if len(values) == 2 and user.opname == "STORE_FAST_STORE_FAST" and len({*user.arg}) == 2:
        return _assign_two(values[0].evaluate, values[1].evaluate, user, slow, start, slower)
    if len(values) == 3 and user.opname == "CALL" and user.oparg == 1 and values[0].name == "send":
        return _send(values, user, start, slower)
    if user.opname == "CALL" and len(values) == user.arg.operands and values[1] is NO_SELF:
        return _call_routed(values, user, slow, start, slower)
    if len(values) == 1 and user.opname == "BINARY_OP" and user.oparg == _ADD:
        if type(values[0].constant) is int:
            return _add(values[0].constant, user, start, _push(values, user.index, start, slower))
    if len(values) == 1 and user.opname == "POP_JUMP_IF_TRUE":
        return _branch(values[0].evaluate, user.arg, user.next, start, slower)
    if len(values) == 1 and user.opname == "POP_JUMP_IF_FALSE":
        return _branch(values[0].evaluate, user.next, user.arg, start, slower)
    return _push(values, user.index, start, slower)


def _push(values: list[Expression], following: int, start: int, slower: Step) -> Step:
    evaluate, slot, known, _ = values[0]

    def push_one(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            if known is not NULL:
                frame.stack.append(known)
            elif slot is not None:
                frame.stack.append(frame.fast[slot].cell_contents)
            else:
                frame.stack.append(evaluate(frame.fast))
        except Exception:
            return give_way(frame, start, slower)
        return following

    functions = [value.evaluate for value in values]

    def push_several(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            fast = frame.fast
            frame.stack += [function(fast) for function in functions]
        except Exception:
            return give_way(frame, start, slower)
        return following

    return push_one if len(values) == 1 else push_several


def _assign(evaluate: Evaluate, store: Instruction, slow: int, start: int, slower: Step) -> Step:
    slot, following = store.arg, store.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            value, cell = evaluate(frame.fast), frame.fast[slot]
            if cell == EMPTY or type(old := cell.cell_contents) is int or is_plain(old):
                cell.cell_contents = value
                return following
            frame.stack.append(value)
        except Exception:
            return give_way(frame, start, slower)
        return slow

    return step


def _assign_two(
    left: Evaluate, right: Evaluate, store: Instruction, slow: int, start: int, slower: Step
) -> Step:
    """`a, b = left, right`"""
    (top, beneath), following = store.arg, store.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            fast = frame.fast
            first, second, a, b = left(fast), right(fast), fast[beneath], fast[top]
            if (a == EMPTY or type(old := a.cell_contents) is int or is_plain(old)) and (
                b == EMPTY or type(old := b.cell_contents) is int or is_plain(old)
            ):
                b.cell_contents, a.cell_contents = second, first
                return following
            frame.stack += first, second
        except Exception:
            return give_way(frame, start, slower)
        return slow

    return step


def _send(operands: list[Expression], call: Instruction, start: int, slower: Step) -> Step:
    """`generator.send(value)`, which goes straight to the mirror, as SEND does."""
    index, following, position = call.index, call.next, call.position
    slot, evaluate = operands[1].slot, operands[2].evaluate
    push = _push(operands, index, start, slower)

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int | Exit:
        try:
            gen, value = frame.fast[slot].cell_contents, evaluate(frame.fast)  # type: ignore[index]
        except Exception:
            return give_way(frame, start, slower)
        frame.instr_ptr, frame.next_instr = index, following
        if (
            type(gen) is not Generator
            or Generator.send is not _SEND  # type: ignore[attr-defined]
            or not (type(value) is int or is_plain(value))
            or frame.previous is not loop.entry
            or tstate.depth > _DEEPEST_SEND
            or tstate.exc_info.exc_value is not None  # type: ignore[union-attr]  # it is running
            or tstate.counts[REMAINING] < 2 * ROOM
        ):
            return push(tstate, frame, loop)
        if frame.at:
            POSITIONS[frame.at] = position
        value, err = GeneratorSend(gen, value)
        if err is None:
            frame.stack.append(value)
        return frame, err

    return step


def _call_routed(
    operands: list[Expression], call: Instruction, slow: int, start: int, slower: Step
) -> Step:
    """`function(a, b)`, which makes a generator. For any other function it only pushes them."""
    index, following = call.index, call.next
    callee, _, *arguments = [operand.evaluate for operand in operands]
    push = _push(operands, slow, start, slower)

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            fast = frame.fast
            function = callee(fast)
            if not only_binds_arguments(tstate, function):
                return give_way(frame, start, push)
            values = [argument(fast) for argument in arguments]
        except Exception:
            return give_way(frame, start, slower)
        frame.instr_ptr, frame.next_instr = index, following
        frame.stack.append(function(*values))
        return following

    return step


def _add(constant: int, addition: Instruction, start: int, slower: Step) -> Step:
    """`await result + 1`, whose left operand is already on the stack."""
    index, following = addition.index, addition.next

    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        left = frame.stack[-1]
        if type(left) is not int:
            return give_way(frame, start, slower)
        frame.instr_ptr, frame.next_instr = index, following
        frame.stack[-1] = left + constant
        return following

    return step


def _branch(test: Evaluate, if_true: int, if_false: int, start: int, slower: Step) -> Step:
    def step(tstate: ThreadState, frame: Frame, loop: Loop) -> int:
        try:
            return if_true if test(frame.fast) is True else if_false
        except Exception:
            return give_way(frame, start, slower)

    return step
