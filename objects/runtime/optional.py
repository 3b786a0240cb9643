"""What a port may leave out. In Go this is `objects/optional.go`, which has a default."""

from internal.host.exceptions import chain
from objects.runtime.thread import _PyThreadState_GET, call_out
from objects.runtime.values import Stolen


def renormalize_exception(exc: Stolen[BaseException]) -> BaseException:
    """The error to raise for `exc`, as the C's `_PyErr_SetObject` finds it before it chains.

    That is `exc`, unless a metaclass's `__subclasscheck__` fails or disowns its own class.
    """
    if type(type(exc)) is type:
        return exc
    handled = _PyThreadState_GET().exc_info.exc_value  # type: ignore[union-attr]  # the caller checked
    raised, interruption = call_out(chain, exc, handled)
    return raised if interruption is None else interruption  # type: ignore[return-value]
