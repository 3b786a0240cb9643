"""`for` loops, and when FOR_ITER and SEND turn into their forms for generators (PEP 659)."""

from collections.abc import Callable

from attrs import define

from internal.host.borrowed import next_item
from internal.host.monitoring import global_tools
from internal.host.natives import is_native
from objects.binding import IterableCoroutine
from objects.frame import Frame, ThreadState
from objects.runtime import NO_FRAME
from objects.structs import Coroutine, Generator
from vm import bytecodes
from vm.ceval import Exit
from vm.interpreter import events
from vm.interpreter.opcodes.control import jump

# CPython's own numbers, so that an instruction specializes in the same round as there.
_WARMUP, _COOLDOWN, _MOST_BACKOFF = 1, 52, 12
_LONGEST_LOOP = 0x7FFF

_END = object()
_SEQUENCE_ITERATORS: tuple[type, ...] = type(iter([])), type(iter(())), type(iter(range(0)))


@define(eq=False, repr=False)
class Site:
    """One FOR_ITER or SEND, with what it has learned about its operand."""

    oparg: int
    operand: int
    """Where its operand is on the stack."""
    switch: Callable[[ThreadState, Frame, int], Exit]
    """Its form for generators."""
    generators: tuple[type, ...]
    """The types that this form accepts."""
    others: tuple[type, ...] = ()
    """The types that CPython has some other form for."""
    kind: type | None = None
    """The type that it is specialized for."""
    is_for_generators: bool = False
    counter: int = _WARMUP
    """How many operands that it is not specialized for must come before it tries again."""
    backoff: int = 1

    def reset(self) -> None:
        self.kind, self.is_for_generators, self.counter, self.backoff = None, False, _WARMUP, 1

    def miss(self, kind: type) -> None:
        is_comparable = type(kind) is type  # a metaclass could define `==`
        is_generator = is_comparable and kind in self.generators
        if is_generator and self.is_for_generators:
            self.kind = kind
        elif self.counter > 0:
            self.counter -= 1
        elif is_generator or (is_comparable and kind in self.others):
            self.kind, self.is_for_generators = kind, is_generator
            self.counter, self.backoff = _COOLDOWN, 0
        else:
            self.kind, self.is_for_generators = None, False
            self.backoff += self.backoff < _MOST_BACKOFF
            # CPython then runs the instruction afresh, which counts once more.
            self.counter = (1 << self.backoff) - 2


def for_iter_site(oparg: int) -> Site:
    generators = (Generator, IterableCoroutine) if oparg <= _LONGEST_LOOP else ()
    return Site(oparg, -1, bytecodes.FOR_ITER_GEN, generators, _SEQUENCE_ITERATORS)


def send_site(oparg: int) -> Site:
    return Site(oparg, -2, bytecodes.SEND_GEN, (Generator, IterableCoroutine, Coroutine))


def SEND(tstate: ThreadState, frame: Frame, site: Site) -> Exit:
    if type(frame.stack[-2]) is not site.kind:
        site.miss(type(frame.stack[-2]))
    if site.is_for_generators:
        exit = bytecodes.SEND_GEN(tstate, frame, site.oparg)
        if exit[0] is not NO_FRAME:
            return exit
    return bytecodes.SEND(tstate, frame, site.oparg)


def FOR_ITER(tstate: ThreadState, frame: Frame, site: Site) -> Exit | None:
    """`iter -- iter, value`. At the end there is no value, so the jump goes past END_FOR."""
    if type(frame.stack[-1]) is not site.kind:
        site.miss(type(frame.stack[-1]))
    if site.is_for_generators:
        exit = bytecodes.FOR_ITER_GEN(tstate, frame, site.oparg)
        if exit[0] is not NO_FRAME:
            return exit
    elif type(frame.stack[-1]) is not site.kind and global_tools(tstate):
        if not is_native(frame.stack[-1]):  # CPython would have specialized for that.
            return events.for_iter(frame, frame.program.instructions[frame.instr_ptr])
    value = next_item(_END, frame.stack[-1])
    if value is _END:
        return jump(frame, frame.next_instr + site.oparg + 1)
    frame.stack.append(value)
    return None
