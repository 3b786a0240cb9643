"""A code object as the VM runs it. Each is decoded once."""

from functools import partial
from itertools import pairwise
from opcode import hasconst, hasjump, hasname, opmap
from types import CodeType
from typing import Any
from weakref import ref

from attrs import define, field

from internal.host import bytecode, monitoring
from internal.host.frames import Layout
from internal.host.routing import cannot_run, local_names, original_bytecode
from internal.host.thread import unobserved
from objects.binding import slots
from vm.interpreter import events
from vm.interpreter.opcodes import HANDLERS, Handler, argument
from vm.interpreter.steps import Step, make_steps

type Catch = tuple[bool, int, int, bool]
"""As `get_exception_handler` gives it."""

_NO_CATCH: Catch = (False, 0, 0, False)
_ADDITIONS = 0, 13
"""The arguments of BINARY_OP for `+` and `+=`."""
_FLAG_BITS = {"LOAD_GLOBAL": 1, "LOAD_ATTR": 1, "LOAD_SUPER_ATTR": 2}
"""These keep flags in the low bits of their argument, beneath the name's index."""


@define(eq=False, repr=False)
class Instruction:
    opname: str
    oparg: int
    index: int
    """Its place in `co_code`, in code units. `f_lasti` and tracebacks give twice this."""
    next: int
    # Any: each opcode has its own kind of argument.
    argval: Any
    """What `oparg` stands for: a constant, a name, a jump's target, two slots, or just itself."""
    arg: Any
    """What the handler is given, which for most is `argval`."""
    handler: Handler
    line: int | None
    catch: Catch
    position: int
    """What makes a frame object show that it is at this instruction."""
    appends_to: int | None = None
    """For the addition in `text += more`, the slot of the variable."""
    entered_at: list[int] = field(factory=list)
    """Where its step is in `Program.steps`: at its own units, and at idle ones that lead to it."""
    slow: int = 0
    """Where its general step is."""


@define(eq=False, repr=False)
class Program:
    """Shared by every frame of one code object. It holds neither the code nor any globals."""

    instructions: list[Instruction]
    """One for each code unit. An inline cache has the instruction that it belongs to."""
    steps: list[Step]
    """What the loop runs in their place while no tool is watching."""
    local_names: tuple[str, ...]
    start: int
    """The index of RETURN_GENERATOR."""
    layout: Layout
    local_tools: memoryview
    """Item 0 is not zero once a tool has asked for events in this code alone."""
    calm_breaker: int = -1
    """The eval breaker, with its signal byte zeroed, when this code was last found unwatched."""
    # Any: `events.Watch`, which imports this module.
    watch: Any = field(default=None)


# By address, because equal code objects can differ in their file name.
_programs: dict[int, tuple[Program, ref[CodeType]]] = {}


def program_of(code: CodeType, address: int) -> Program:
    """The Program of a routed code object, which is kept for as long as the code lives."""
    if address not in _programs:
        # Decoding can start the collector, and a finalizer can then decode the same code first.
        made = unobserved(decode, code), ref(code, partial(_programs.pop, address))
        _programs.setdefault(address, made)
    return _programs[address][0]


def watch(observer: events.Observer | None) -> None:
    """Have a function called before each instruction, or with None, stop that."""
    events.observer, slots.is_traced = observer, observer is not None
    for program, _ in list(_programs.values()):
        program.calm_breaker = -1


def decode(code: CodeType) -> Program:
    units = bytecode.decode(original_bytecode(code))
    start = min([index for index, opname, _ in units if opname == "RETURN_GENERATOR"])
    names = local_names(code)
    layout = _layout(code, units, start, len(names))
    lines: list[int | None] = []
    for begin, end, line in code.co_lines():
        lines += [line] * ((end - begin) // 2)
    catches = [_NO_CATCH] * len(lines)
    for entry in bytecode.handlers(code):
        catch = True, entry.depth, entry.target, entry.lasti
        catches[entry.start : entry.end] = [catch] * (entry.end - entry.start)

    instructions: list[Instruction] = []
    for index, opname, oparg in units:
        if opname not in HANDLERS:
            raise cannot_run(code, f"the VM has no handler for its opcode {opname}")
        size = bytecode.size_of(opname)
        argval = _argval(code, opname, oparg, index + size)
        instructions += size * [
            Instruction(
                opname,
                oparg,
                index,
                next=index + size,
                argval=argval,
                arg=argument(opname, oparg, argval),
                handler=HANDLERS[opname],
                line=lines[index],
                catch=catches[index],
                position=layout.address(index),
            )
        ]
    instructions.append(instructions[-1])  # `next_instr` can point just past the end
    for addition, store in pairwise(instructions):
        if addition.opname == "BINARY_OP" and addition.oparg in _ADDITIONS:
            if store.opname in ("STORE_FAST", "STORE_FAST_LOAD_FAST"):
                addition.appends_to = store.arg if store.opname == "STORE_FAST" else store.arg[0]
    steps = make_steps(instructions)
    return Program(instructions, steps, names, start, layout, monitoring.local_data(code))


def _argval(code: CodeType, opname: str, oparg: int, next: int) -> object:
    if opname.count("_FAST") == 2:
        return divmod(oparg, 16)
    if opmap[opname] in hasconst:
        return code.co_consts[oparg]
    if opmap[opname] in hasname:
        return code.co_names[oparg >> _FLAG_BITS.get(opname, 0)]
    if opmap[opname] in hasjump and opname != "END_ASYNC_FOR":  # which only tells tools a source
        return next - oparg if "BACKWARD" in opname else next + oparg
    return oparg


def _layout(code: CodeType, units: list[tuple[int, str, int]], start: int, count: int) -> Layout:
    """The slots of a closure's variables are those that the prologue gives a cell."""
    closure, replaced = set[int](), set()
    for index, opname, oparg in units:
        if opname == "COPY_FREE_VARS":
            closure.update(range(count - oparg, count))
        elif opname == "MAKE_CELL" and index < start:
            closure.add(oparg)
        elif opname in ("MAKE_CELL", "LOAD_FAST_AND_CLEAR"):
            replaced.add(oparg)
    return Layout(code, count, start + 2, closure, closure & replaced)
