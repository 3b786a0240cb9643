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


class Capped(io.StringIO):
    """A seeded fault can make a loop endless, and most such loops print."""

    def write(self, text):
        if self.tell() > 65536:
            raise KeyboardInterrupt
        return super().write(text)


def run(name, program):
    gc.freeze()
    output, namespace, status = Capped(), {"__name__": "__main__"}, 0
    signal.alarm(10)  # for one that does not
    with redirect_stdout(output), redirect_stderr(io.StringIO()):
        try:
            vm.RunSource(program, f"{name}.py", namespace)
        except BaseException:
            status = 1
    signal.alarm(0)
    print(json.dumps([name, output.getvalue(), status]), flush=True)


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
