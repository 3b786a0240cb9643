"""The bytecode VM that runs every frame that can suspend, and the eval half of genobject.c.

`__all__` is the public API. Importing this package changes nothing in the host.
"""

import sys

from objects.errors import NULL

from internal.host import routing
from internal.host.hiding import hide_package
from objects import vm_protocol
from vm.eval import EvalFrame as EvalFrame
from vm.eval_gen import GenClose, GenSendEx, SetException
from vm.linking import CallLinked as CallLinked
from vm.mirror import Mirror, RunSource, start

__all__ = ["GenClose", "GenSendEx", "Mirror", "RunSource", "SetException"]

vm_protocol.connect(sys.modules[__name__])
routing.connect(start, unbound=NULL)
hide_package(__name__)
