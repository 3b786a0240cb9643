"""Runs of instructions, each compiled into one stand-in.

A block starts where control arrives and follows the path that falls through, as far as the next
terminator. It calls a handler for each instruction that involves the frame or the thread. The rest
only move values, call them or compute with them, and the block does that itself.
"""

from types import CodeType

from internal.host.stand_in import Builder
from objects.code import Instruction
from objects.errors import NULL
from objects.frame import Frame
from vm import decode
from vm.introspection import FRAME_READERS
from vm.opcodes import HANDLERS
from vm.opcodes.values import STACK_EFFECTS

_LONGEST = 64
"""Blocks overlap, so a limit keeps a long function from being compiled many times over."""

NO_OPS = {"NOP", "NOT_TAKEN", "EXTENDED_ARG"}
JUMPS = {"JUMP_FORWARD", "JUMP_BACKWARD", "JUMP_BACKWARD_NO_INTERRUPT"}
BRANCHES = {
    "POP_JUMP_IF_TRUE": "POP_JUMP_IF_FALSE",
    "POP_JUMP_IF_FALSE": "POP_JUMP_IF_TRUE",
    "POP_JUMP_IF_NONE": "POP_JUMP_IF_NOT_NONE",
    "POP_JUMP_IF_NOT_NONE": "POP_JUMP_IF_NONE",
}
"""Each conditional jump and its opposite."""
MOVES = {
    "LOAD_FAST": (Builder.load_local,),
    "LOAD_FAST_BORROW": (Builder.load_local,),
    "STORE_FAST": (Builder.store_local,),
    "LOAD_FAST_LOAD_FAST": (Builder.load_local, Builder.load_local),
    "LOAD_FAST_BORROW_LOAD_FAST_BORROW": (Builder.load_local, Builder.load_local),
    "STORE_FAST_LOAD_FAST": (Builder.store_local, Builder.load_local),
    "STORE_FAST_STORE_FAST": (Builder.store_local, Builder.store_local),
}
"""Between variables and the stack. A pair has a variable's index in each half of its argument."""
CONSTANTS = {"LOAD_CONST", "LOAD_SMALL_INT", "PUSH_NULL"}
CALLS = {"CALL", "CALL_KW"}
LOOPS = {"FOR_ITER"}


def compile_block(frame: Frame) -> CodeType:
    """Make and keep the block that starts at the frame's next instruction.

    Those after its yields are made now too. Compiling between two yields would disturb the host's
    free lists, and a loop's temporaries would not get the same address each time round, as they do
    in CPython.
    """
    instructions = frame.program.instructions
    block, end = _compile(frame.f_code, instructions, frame.instr_ptr)
    while end < len(instructions) and instructions[end].opname == "YIELD_VALUE":
        if instructions[end + 1].block is not None:
            break
        _, end = _compile(frame.f_code, instructions, end + 1)
    return block


def _compile(code: CodeType, instructions: list[Instruction], index: int) -> tuple[CodeType, int]:
    """The block that starts at an index, and the index at which it ends."""
    first = instruction = instructions[index]
    block = Builder(code, first.position)
    catch, seen = first.catch, set[int]()
    while instruction.terminator is None and index not in seen and len(seen) < _LONGEST:
        seen.add(index)
        block.at(instruction.position)
        if instruction.catch is not catch:
            # The new handler expects to find what has been pushed so far.
            block.flush()
            catch = instruction.catch
        if decode.observer is not None:
            block.set_instr_ptr(index)
            block.call(decode.notify, index)
        _emit(block, index, instruction)
        index = instruction.arg if instruction.opname in JUMPS else index + 1
        if index == len(instructions):  # after a last `raise`
            break
        instruction = instructions[index]
    block.leave(index)
    first.block = block.finish()
    return first.block, index


def _emit(block: Builder, index: int, instruction: Instruction) -> None:
    opname, oparg = instruction.opname, instruction.oparg
    if opname in MOVES:
        moves = MOVES[opname]
        for move, slot in zip(moves, divmod(oparg, 16) if moves[1:] else [oparg], strict=True):
            move(block, slot)
    elif opname in CONSTANTS:
        block.load_const(NULL if opname == "PUSH_NULL" else instruction.arg)
    elif opname in BRANCHES:
        block.leave_unless(BRANCHES[opname], instruction.arg)
    elif opname not in NO_OPS and opname not in JUMPS:
        block.set_instr_ptr(index)  # all the rest can fail
        if opname in HANDLERS:
            block.call(HANDLERS[opname], instruction.arg)
        elif opname in CALLS:
            block.invoke(opname, oparg, FRAME_READERS.get)
        elif opname in LOOPS:
            block.iterate(instruction.arg + 1)  # END_FOR would pop an item, and there is none
        else:
            _compute(block, instruction)


def _compute(block: Builder, instruction: Instruction) -> None:
    opname, oparg = instruction.opname, instruction.oparg
    effect = STACK_EFFECTS[opname](oparg)
    if opname in ("LOAD_GLOBAL", "LOAD_ATTR"):
        # Before a call these also fill the slot for `self`. Here that is always NULL.
        block.compute(opname, block.name(instruction.arg) << 1, *effect)
        if oparg & 1:
            block.load_const(NULL)
    elif isinstance(instruction.arg, str):
        block.compute(opname, block.name(instruction.arg), *effect)
    else:
        block.compute(opname, oparg, *effect)
