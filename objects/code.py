"""A code object as the VM runs it. `vm.decode` makes these."""

from collections.abc import Callable
from enum import Enum, auto
from types import CellType, CodeType
from typing import TYPE_CHECKING, Any, Protocol

from attrs import define

from internal.host.assembler import Position

if TYPE_CHECKING:
    from objects.frame import Frame

CO_OPTIMIZED = 0x1
CO_GENERATOR = 0x20
CO_COROUTINE = 0x80
CO_ITERABLE_COROUTINE = 0x100
CO_ASYNC_GENERATOR = 0x200

RESUME_AT_FUNC_START = 0
RESUME_AFTER_YIELD = 1
RESUME_AFTER_YIELD_FROM = 2
RESUME_AFTER_AWAIT = 3
RESUME_OPARG_LOCATION_MASK = 0x3
RESUME_OPARG_DEPTH1_MASK = 0x4
"""Set when the only handler around a yield is the one that the compiler adds for PEP 479."""


class Label(Enum):
    """Where control goes when an instruction does not lead to another."""

    LEAVE = auto()
    """Out of the frame, with the value that it yields or returns."""
    ERROR = auto()
    """To the search for a handler, with a new error, which gets a traceback entry first."""
    EXCEPTION_UNWIND = auto()
    """Straight to that search, with an error that is being raised again."""


LEAVE, ERROR, EXCEPTION_UNWIND = Label


# Any: the value that goes with a label, and an instruction's argument, depend on which one it is.
type Exit = tuple[Label, Any]
type Next = int | Exit | None
"""What a handler returns: None to carry on, the index of an instruction to jump to, or an exit."""
type Handler = Callable[[Frame, Any], Next]


class Function(Protocol):
    """What a frame uses of the function that was called."""

    __name__: str
    __qualname__: str

    @property
    def __globals__(self) -> dict[str, object]: ...
    @property
    def __builtins__(self) -> dict[str, object]: ...
    @property
    def __closure__(self) -> tuple[CellType, ...] | None: ...


@define(eq=False)
class Catch:
    """An entry of the exception table."""

    target: int
    depth: int
    """How many values stay on the value stack."""
    lasti: bool
    """Whether the handler is also given the place of the error, to restore on RERAISE."""


@define(eq=False)
class Instruction:
    opname: str
    oparg: int
    arg: Any
    """What `oparg` stands for: a constant, a name, a jump's target, or just itself."""
    offset: int
    """Its place in `co_code`, which is what `f_lasti` and tracebacks report."""
    position: Position
    catch: Catch | None
    terminator: Callable[[Frame, int], Exit] | None
    """The handler of an instruction that leaves the frame or unwinds it. It runs by itself."""
    block: CodeType | None = None
    """Any other runs in a block with those that follow it, made when control first arrives here."""
    link: CodeType | None = None
    """What shows the frame standing here while it unwinds, or a throw() passes through it."""


@define(eq=False)
class Program:
    """Shared by every frame of one code object. It holds neither the code nor any globals."""

    instructions: list[Instruction]
    local_names: tuple[str, ...]
    cells: frozenset[int]
    """The variables that may hold a cell."""
    start: int
    """The index of RETURN_GENERATOR."""
