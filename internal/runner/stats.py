"""`--stats`: counts the VM's frames, and names any generator that the host ran by mistake."""

import atexit
import sys
from types import CodeType

from internal.host import routing
from internal.host.reporting import current_frame
from internal.runner.scope import Scope
from internal.wording import count
from objects.macros import CO_ASYNC_GENERATOR, CO_COROUTINE
from vm.binding import calls

_TOOL = 4  # one of the ids that sys.monitoring leaves unassigned
_KINDS = {0: "generator", CO_COROUTINE: "coroutine", CO_ASYNC_GENERATOR: "async generator"}


class Stats:
    def __init__(self, scope: Scope) -> None:
        self._scope = scope
        self._frames = dict.fromkeys(_KINDS, 0)  # a profiler would see a Counter's methods
        self._escaped: dict[str, None] = {}

    def collect(self) -> None:
        """Watch from now on, and report when the program has ended."""
        calls.observer = self._count
        sys.monitoring.use_tool_id(_TOOL, "genmirror")
        sys.monitoring.register_callback(_TOOL, sys.monitoring.events.PY_START, self._started)
        sys.monitoring.set_events(_TOOL, sys.monitoring.events.PY_START)
        atexit.register(self._report)

    def _count(self, code: CodeType) -> None:
        self._frames[code.co_flags & (CO_COROUTINE | CO_ASYNC_GENERATOR)] += 1

    def _started(self, code: CodeType, offset: int) -> object:
        is_native = routing.can_suspend(code) and not routing.is_routed(code)
        if is_native and (frame := current_frame()) and self._scope.covers(frame.f_globals):
            self._escaped[f"{code.co_qualname} ({code.co_filename}:{code.co_firstlineno})"] = None
        return sys.monitoring.DISABLE

    def _report(self) -> None:
        kinds = ", ".join([count(self._frames[flag], kind, "d") for flag, kind in _KINDS.items()])
        lines = [
            f"the VM ran {count(sum(self._frames.values()), 'frame', 'd')} ({kinds})",
            f"{len(self._escaped)} escaped to the host",
            *[f"escaped: {name}" for name in self._escaped],
        ]
        print(*[f"genmirror: {line}" for line in lines], sep="\n", file=sys.__stderr__)
