"""Looks at asyncio's tasks, and hears of their cancellation, without running the program's code.

It uses only `_asyncio`, whose functions are written in C. They are bound at once, because a
generator can still start while the interpreter empties its modules.
"""

from collections.abc import Callable
from ctypes import PYFUNCTYPE, py_object, pythonapi
from sys import modules
from types import ModuleType

from internal.host.hiding import hide
from internal.host.memory import replace_in_type

_type_modified = PYFUNCTYPE(None, py_object)(("PyType_Modified", pythonapi))


class Asyncio:
    """The methods are those of the class `Task` itself, which a subclass may have overridden."""

    def __init__(self, module: ModuleType) -> None:
        self._task: type = module.Task
        self._running_loop, self._current_task = module._get_running_loop, module.current_task
        self._cancel = module.Task.cancel
        self._on_cancel: Callable[[object], object] | None = None
        self.name_of: Callable[[object], str] = module.Task.get_name
        self.coroutine_of: Callable[[object], object] = module.Task.get_coro
        self.is_done: Callable[[object], bool] = module.Task.done

    def is_task(self, value: object) -> bool:
        return issubclass(type(value), self._task)

    def running_task(self) -> object:
        loop = self._running_loop()
        task = None if loop is None else self._current_task(loop)
        return task if self.is_task(task) else None

    def watch_cancellations(self, on_cancel: Callable[[object], object]) -> None:
        """Wrap `Task.cancel`, since a task does not remember who cancelled it."""

        def cancel(task: object, /, *args: object, **keywords: object) -> object:
            was_pending = self._cancel(task, *args, **keywords)
            if was_pending and (report := self._on_cancel) is not None:
                report(task)
            return was_pending

        cancel.__qualname__, cancel.__doc__ = self._cancel.__qualname__, self._cancel.__doc__
        self._on_cancel = on_cancel
        self._set_cancel(hide(cancel))

    def stop_watching(self) -> None:
        self._on_cancel = None
        self._set_cancel(self._cancel)

    def _set_cancel(self, method: object) -> None:
        replace_in_type(self._task, "cancel", method)
        _type_modified(self._task)  # Otherwise a specialized instruction keeps the old method.


def find_asyncio() -> Asyncio | None:
    """None until the program has imported asyncio."""
    module = modules.get("_asyncio")
    return Asyncio(module) if type(module) is ModuleType and hasattr(module, "Task") else None
