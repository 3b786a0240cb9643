"""The eval loop, and every opcode that is not the mirror's. A port has its own.

Read `loop.py` first. `program.py` decodes a code object, `opcodes/` defines what each instruction
does, `steps.py` chooses how each is run, and `events.py` tells debuggers and profilers.
"""

from vm.interpreter import events as events
from vm.interpreter import loop as loop
from vm.runtime import interpreter

interpreter.run, interpreter.fire_exception = loop.run, events.fire_exception
