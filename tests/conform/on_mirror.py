"""Runs `{name: program}` from standard input on the untraced mirror.

It writes `[name, output, status]` on a line for each, and uses the first `vm` on the path.
"""

import gc
import io
import json
import os
import signal
import sys
from contextlib import redirect_stderr, redirect_stdout

import vm


def run(name, program):
    gc.freeze()
    output, namespace, status = io.StringIO(), {"__name__": "__main__"}, 0
    signal.alarm(10)  # a seeded fault can make a loop endless
    with redirect_stdout(output), redirect_stderr(io.StringIO()):
        try:
            vm.RunSource(program, f"{name}.py", namespace)
        except BaseException:
            status = 1
    print(json.dumps([name, output.getvalue()[:65536], status]), flush=True)


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    for name, program in json.load(sys.stdin).items():
        if not program.startswith("import "):
            run(name, program)
        elif os.fork() == 0:  # it may set a hook or a filter
            run(name, program)
            os._exit(0)
        else:
            os.wait()
    os._exit(0)
