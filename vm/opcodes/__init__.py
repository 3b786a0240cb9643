"""The opcodes' handlers, by family. A handler has its opcode's name.

Those in `vm/eval_gen.py` mirror the C, and return their errors. These are plain Python, and raise.
"""

from collections.abc import Callable
from opcode import opmap

from objects.code import Exit, Handler
from objects.frame import Frame
from vm import eval_gen
from vm.opcodes import calls, control, exceptions, intrinsics, names, variables

HANDLERS: dict[str, Handler] = {
    name: handler
    for family in (eval_gen, calls, control, exceptions, intrinsics, names, variables)
    for name, handler in vars(family).items()
    if name in opmap
}

TERMINATORS: dict[str, Callable[[Frame, int], Exit]] = {
    "RETURN_GENERATOR": eval_gen.RETURN_GENERATOR,
    "YIELD_VALUE": eval_gen.YIELD_VALUE,
    "RETURN_VALUE": control.RETURN_VALUE,
    "RERAISE": exceptions.RERAISE,
}
"""These run outside any block, so that nothing can interrupt the frame's change of state."""
