"""Runs `{name: program}` from standard input on the untraced mirror.

It writes `[name, output, error]` on a line for each, and uses the first `vm` on the path.
"""

import json
import os
import signal
import sys

from internal.conform.diagnosis.tracer import in_running_order, isolated, run

SECONDS = 5
"""For each scenario. A seeded fault can make a loop endless."""


def stop(number, frame):
    signal.setitimer(signal.ITIMER_REAL, 0.01)  # again, if the scenario catches this one
    raise TimeoutError


if __name__ == "__main__":
    signal.signal(signal.SIGALRM, stop)
    for name, program in in_running_order(json.load(sys.stdin)):
        error = ""
        with isolated() as output:
            try:
                signal.setitimer(signal.ITIMER_REAL, SECONDS)
                run(name, program)
            except BaseException as raised:
                error = f"{type(raised).__name__}: {raised}"
            finally:
                signal.setitimer(signal.ITIMER_REAL, 0)
        print(json.dumps([name, output.getvalue()[:65536], error]), flush=True)
    os._exit(0)
