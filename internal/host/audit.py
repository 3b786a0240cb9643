"""Keeps the VM's own audit events (PEP 578) from the hooks that a program adds.

The VM reads frames and makes code objects, and the host audits that as it would for anyone. A hook
would log those events or refuse them, and one that has a generator of its own would never end.
"""

import sys
from _thread import _local
from collections.abc import Callable
from functools import partial
from types import CodeType, FunctionType

from internal.host.builtin_functions import replace_builtin
from internal.host.hiding import is_hidden
from internal.host.layout import thread_state_address
from internal.host.stack import hooked_function

type Hook = Callable[[str, tuple[object, ...]], object]

_OUR_EVENTS = (
    "builtins.id", "code.__new__", "ctypes.", "exec", "function.__new__", "gc.", "import",
    "object.__", "sys._getframe", "sys.monitoring.",
)  # fmt: skip
"""How the names start of the events that our code raises. Any other is always the program's."""

_FOR_THE_PROGRAM = (
    "internal.host.interception._route_and_call",
    "internal.host.natives.",
    "internal.host.rebuilding.replace",
    "internal.host.reporting.warnings_attribute",
    "objects.binding.collector.get_",
    "objects.runtime.abstract.",
    "objects.runtime.thread._call_out",
    "vm.interpreter.opcodes.",
)
"""How the names start of our functions that do what the program asked for, and nothing else."""


class _Thread(_local):
    state: int | None = None
    """The address of the thread's `PyThreadState`."""


_thread = _Thread()


def filter_audit_hooks() -> None:
    replace_builtin(sys.addaudithook, partial(_add_hook, sys.addaudithook))


def _add_hook(add: Callable[..., None], /, *args: Hook, **keywords: Hook) -> None:
    add(*map(_Filtered, args), **{name: _Filtered(hook) for name, hook in keywords.items()})


class _Filtered:
    def __init__(self, hook: Hook) -> None:
        self._hook = hook

    @property
    def __cantrace__(self) -> object:
        return getattr(self._hook, "__cantrace__", False)

    def __call__(self, event: str, args: tuple[object, ...]) -> None:
        if event.startswith(_OUR_EVENTS):
            if _thread.state is None:
                _thread.state = 0  # Asking for it raises an event, which comes back here.
                _thread.state = thread_state_address()
            if not _thread.state or _is_ours(hooked_function(_thread.state)):
                return
        self._hook(event, args)


def _is_ours(running: tuple[FunctionType, CodeType] | None) -> bool:
    if running is None or not is_hidden(running[1]):
        return False
    # The single opcodes of `borrowed.py` have no module, and run only for the program.
    module, name = running[0].__globals__.get("__name__"), running[1].co_qualname
    return module is not None and not f"{module}.{name}".startswith(_FOR_THE_PROGRAM)
