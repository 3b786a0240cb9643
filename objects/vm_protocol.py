"""What `objects` needs from `vm`.

As in Go, the import may only run the other way. Importing `vm` connects it, and a call made here
still reads `vm.GenSendEx(...)`.
"""

from collections.abc import Callable
from enum import Enum
from types import ModuleType, TracebackType
from typing import Protocol, cast

from objects.errors import Error, Result
from objects.genobject import PyGenObject


class PySendResult(Enum):
    PYGEN_RETURN = 0
    PYGEN_ERROR = -1
    PYGEN_NEXT = 1


PYGEN_RETURN = PySendResult.PYGEN_RETURN
PYGEN_ERROR = PySendResult.PYGEN_ERROR
PYGEN_NEXT = PySendResult.PYGEN_NEXT

type SendResult = tuple[PySendResult, object, Error]


class VM(Protocol):
    def GenSendEx(self, gen: PyGenObject, arg: object, exc: Error, closing: bool) -> SendResult: ...

    def GenClose(self, yf: object) -> Error: ...

    def SetException(self, exc: BaseException, tb: TracebackType | None) -> BaseException: ...

    def CallLinked(
        self, gen: PyGenObject, function: Callable[..., Result], *args: object
    ) -> Result: ...


class _Connection:
    """Shares the namespace of the `vm` package."""


vm = cast(VM, _Connection())  # cast: empty until `connect`, and no generator can exist before then


def connect(package: ModuleType) -> None:
    vm.__dict__ = vars(package)
