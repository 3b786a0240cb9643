"""What a port may leave out. In Go this is `objects/optional.go`, which has a default."""

from objects.runtime.values import Stolen


def renormalize_exception(exc: Stolen[BaseException]) -> BaseException:
    """The error to raise for `exc`, as the C's `_PyErr_SetObject` finds it before it chains.

    That is `exc`, unless a metaclass's `__subclasscheck__` fails or disowns its own class.
    """
    return exc
