"""Everything that depends on the internals of the host, with one job in each file.

The *host* is the CPython that runs genmirror, and the *guest* is the user's program. To the guest,
the mirror must look like part of the host. The tricks that this takes are kept here, each behind a
small typed function, so that `vm` and `objects` read as the C does. A port needs none of them.

Two words are used throughout. Our own code is *hidden* (`hiding.py`): its frames are in no stack or
traceback. A guest's generator function is *routed* (`routing.py`): calling it enters the VM.

Each file explains its trick. They fall into these groups:

- Raw memory: `layout.py` has the offsets and checks them, `memory.py` reads and writes, and
  `support.py` refuses a build that cannot work.
- Entering the VM: `routing.py` changes a function's code, `interception.py` finds the code to
  change, and `rebuilding.py` copes with tools that change it again.
- What a running guest sees: its frames (`frames.py`, `stack.py`, `patches.py`), its depth
  (`thread.py`) and the exception that it is handling (`exceptions.py`), but nothing of ours
  (`hiding.py`, `audit.py`, `builtin_functions.py`).
- What tools are told: `monitoring.py` and `reporting.py`.
- Passing for built-in objects: `disguise.py`, `lifetime.py`, `typeslots.py` and `natives.py`.
- What C can do and Python cannot: `bytecode.py` and `borrowed.py`.
- Starting a program as `python` does: `startup.py`.

Generators are still finalized while the interpreter empties its modules at exit. So code that runs
on a guest's behalf binds what it needs at import (`from ctypes import sizeof`).
"""

from internal.host.support import require_supported_host

require_supported_host()
