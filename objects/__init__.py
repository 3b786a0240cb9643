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

from internal.host.hiding import hide_package
from objects import creation  # noqa: F401  # loaded so that it is hidden too
from objects.abstract import PyIter_Send
from objects.generator import (
    GeneratorClose,
    GeneratorExit,
    GeneratorSend,
    GeneratorThrow,
    PyGen_am_send,
)
from objects.runtime import NULL, Result
from objects.structs import AsyncGenWrappedValue, AwaitableState, FrameState, PyGenObject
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
    from objects.binding import IterableCoroutine
    from objects.coroutine import CoroWrapper
    from objects.structs import AsyncGenASend, AsyncGenAThrow, AsyncGenerator, Coroutine, Generator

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

hide_package(__name__)
