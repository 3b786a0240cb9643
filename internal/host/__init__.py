"""Everything that depends on the internals of the host, with one job in each file.

The *host* is the CPython that runs genmirror, and the *guest* is the user's program. To the guest,
the mirror must look like part of the host. The tricks that this takes are kept here, each behind a
small typed function, so that `vm` and `objects` read as the C does. A port needs none of them.

Two words are used throughout. Our own code is *hidden* (`hiding.py`): its frames are in no stack or
traceback. A guest's generator function is *routed* (`routing.py`): calling it enters the VM.

Generators are still finalized while the interpreter empties its modules at exit. So code that runs
on a guest's behalf binds what it needs at import (`from ctypes import sizeof`).
"""

from internal.host.support import require_supported_host

require_supported_host()
