"""Everything that leans on the host interpreter's internals, one job a file.

The mirror runs on top of CPython and must look to a guest program like part of it. The tricks
that this takes are kept here, each behind a small typed function, so that `vm` and `objects` read
as the C does. A port needs none of this package.

Generators are still finalized while the interpreter empties its modules at exit. So code that runs
on a guest's behalf binds what it needs at import (`from ctypes import sizeof`).
"""

from internal.host.support import require_supported_host

require_supported_host()
