"""The object half of CPython's `Objects/genobject.c`.

The modules here are the mirror. `runtime/` is what they call, and `binding/` makes their types into
Python classes.

`__all__` is the public API. Each function in it returns `(value, err)`, as Go does; the methods of
the objects raise. Objects come from `vm.Mirror` and `vm.RunSource`.
"""

import os
import runpy
from typing import TYPE_CHECKING

runpy.run_path(os.path.join(os.path.dirname(__path__[0]), "internal", "name_clashes.py"))

from internal.host.hiding import hide_mirror
from objects import awaitable, creation  # noqa: F401  # loaded so that they are hidden too
from objects.abstract import PyIter_Send
from objects.async_gen_value import AsyncGenWrappedValue, AwaitableState
from objects.binding import frame_objects  # noqa: F401  # likewise
from objects.close import GeneratorClose, GeneratorExit
from objects.frame import FrameState
from objects.genobject import PyGenObject
from objects.runtime import NULL, Result
from objects.send import GeneratorSend, PyGen_am_send
from objects.throw import GeneratorThrow
from objects.typeobject import PySendResult

if TYPE_CHECKING:
    from objects.binding.static import (
        AsyncGenASend,
        AsyncGenAThrow,
        AsyncGenerator,
        Coroutine,
        CoroWrapper,
        Generator,
        IterableCoroutine,
    )
else:
    from objects.async_gen_asend import AsyncGenASend
    from objects.async_gen_athrow import AsyncGenAThrow
    from objects.binding import IterableCoroutine
    from objects.coro_wrapper import CoroWrapper
    from objects.genobject import AsyncGenerator, Coroutine, Generator

__all__ = [
    "NULL",
    "AsyncGenASend",
    "AsyncGenAThrow",
    "AsyncGenWrappedValue",
    "AsyncGenerator",
    "AwaitableState",
    "CoroWrapper",
    "Coroutine",
    "FrameState",
    "Generator",
    "GeneratorClose",
    "GeneratorExit",
    "GeneratorSend",
    "GeneratorThrow",
    "IterableCoroutine",
    "PyGenObject",
    "PyGen_am_send",
    "PyIter_Send",
    "PySendResult",
    "Result",
]

hide_mirror(__name__)
