"""Turns a code object into the Program that the VM runs, once."""

from collections.abc import Callable
from functools import partial
from itertools import batched
from opcode import hasconst, hasjump, hasname, opname
from types import CodeType
from weakref import ref

from internal.host.assembler import encode
from internal.host.routing import local_names, original_bytecode
from objects.code import Catch, Exit, Instruction, Program
from objects.frame import Frame
from vm.opcodes import TERMINATORS

type Observer = Callable[[Frame, Instruction], object]

observer: Observer | None = None

_NAME_SHIFT = {"LOAD_GLOBAL": 1, "LOAD_ATTR": 1, "LOAD_SUPER_ATTR": 2}
"""These keep flags in the low bits of their argument."""

# By identity, because equal code objects can differ in their file name.
_programs: dict[int, tuple[Program, ref[CodeType]]] = {}


def watch(new: Observer | None) -> None:
    """Have a function called before each instruction of every frame made from now on."""
    global observer
    observer = new
    _programs.clear()


def program_of(code: CodeType) -> Program | None:
    """The Program of a code object that has already been decoded."""
    entry = _programs.get(id(code))
    return None if entry is None else entry[0]


def decode(code: CodeType) -> Program:
    """Decode a routed code object, and remember the result for as long as the code lives."""
    units = _units(original_bytecode(code))
    index_at = {offset: index for index, (offset, _, _) in enumerate(units)}
    positions = list(code.co_positions())
    catches = _catches(code, index_at)
    instructions = []
    for offset, op, oparg in units:
        name = opname[op]
        arg: object = oparg
        if op in hasconst:
            arg = code.co_consts[oparg]
        elif op in hasname:
            arg = code.co_names[oparg >> _NAME_SHIFT.get(name, 0)]
        elif op in hasjump and name != "END_ASYNC_FOR":  # whose "target" is only for monitoring
            end = offset + len(encode(name))
            arg = index_at[end - 2 * oparg if "BACKWARD" in name else end + 2 * oparg]
        position = positions[offset // 2]
        instruction = Instruction(name, oparg, arg, offset, position, catches.get(offset), None)
        if name in TERMINATORS:
            instruction.terminator = _observed(TERMINATORS[name])
        instructions.append(instruction)

    names = local_names(code)
    cells = {*code.co_cellvars, *code.co_freevars}
    program = Program(
        instructions,
        names,
        cells=frozenset([slot for slot, name in enumerate(names) if name in cells]),
        start=[instruction.opname for instruction in instructions].index("RETURN_GENERATOR"),
    )
    _programs[id(code)] = program, ref(code, partial(_programs.pop, id(code)))
    return program


def _units(bytecode: bytes) -> list[tuple[int, int, int]]:
    """The offset, opcode and whole argument of each instruction."""
    units = []
    prefix = 0
    for offset in range(0, len(bytecode), 2):
        op, oparg = bytecode[offset], prefix | bytecode[offset + 1]
        prefix = oparg << 8 if opname[op] == "EXTENDED_ARG" else 0
        if opname[op] != "CACHE":
            units.append((offset, op, oparg))
    return units


def _catches(code: CodeType, index_at: dict[int, int]) -> dict[int, Catch]:
    """The exception table, by offset.

    An entry is four numbers, in code units. Each has six bits in a byte, and a seventh for "more".
    """
    numbers = [0]
    for byte in code.co_exceptiontable:
        numbers[-1] = numbers[-1] << 6 | byte & 0x3F
        if not byte & 0x40:
            numbers.append(0)
    catches: dict[int, Catch] = {}
    for start, size, target, depth_and_lasti in batched(numbers[:-1], 4, strict=True):
        catch = Catch(index_at[2 * target], depth_and_lasti >> 1, bool(depth_and_lasti & 1))
        catches |= dict.fromkeys(range(2 * start, 2 * (start + size), 2), catch)
    return catches


def _observed(handler: Callable[[Frame, int], Exit]) -> Callable[[Frame, int], Exit]:
    if observer is None:
        return handler

    def observed(frame: Frame, oparg: int) -> Exit:
        notify(frame, frame.instr_ptr)
        return handler(frame, oparg)

    return observed


def notify(frame: Frame, index: int) -> None:
    """By index: a block that held its instruction would be a cycle that is never collected."""
    if observer is not None:
        observer(frame, frame.program.instructions[index])
