"""The eval half of `genobject.c`, and the bytecode VM that runs the mirror's generators.

The modules here are the mirror, and `runtime/` is what they call. `interpreter/` is the eval loop
with all the other opcodes, and `binding/` is how a program's calls reach it.

`__all__` is the public API. Importing this package changes nothing in the host.
"""

import os
import runpy

runpy.run_path(os.path.join(os.path.dirname(__path__[0]), "internal", "name_clashes.py"))

from internal.host.hiding import hide_package
from vm import interpreter as interpreter
from vm.binding import calls  # noqa: F401  # it connects the host to the VM
from vm.binding.mirror import Mirror, RunSource
from vm.eval_gen import GenClose, GenSendEx, SetException

__all__ = ["GenClose", "GenSendEx", "Mirror", "RunSource", "SetException"]

hide_package(__name__)
