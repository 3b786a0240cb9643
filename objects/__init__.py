"""The object half of CPython's `Objects/genobject.c`.

`__all__` is the public API. Each function in it returns `(value, err)`, as Go does; the methods of
the objects raise. Objects come from `vm.Mirror` and `vm.RunSource`.
"""

from internal.host.hiding import hide_package
from objects import awaitable, creation  # noqa: F401  # loaded so that they are hidden too
from objects.async_gen import AsyncGenerator
from objects.async_gen_asend import AsyncGenASend
from objects.async_gen_athrow import AsyncGenAThrow
from objects.async_gen_value import AsyncGenWrappedValue, AwaitableState
from objects.close import GeneratorClose
from objects.coro_wrapper import CoroWrapper
from objects.coroutine import Coroutine
from objects.errors import NULL, GeneratorExit, Result
from objects.frame import FrameState
from objects.generator import Generator, IterableCoroutine
from objects.genobject import PyGenObject
from objects.send import GeneratorSend, PyGen_am_send
from objects.throw import GeneratorThrow
from objects.vm_protocol import PySendResult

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
    "PySendResult",
    "Result",
]

hide_package(__name__)
