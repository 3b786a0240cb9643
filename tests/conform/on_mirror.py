"""Runs `[name, program, expected]` triples from standard input on the untraced mirror.

It writes `[name, output, error]` on a line for each, and uses the first `vm` on the path. That may
have a fault which hangs, crashes or spoils the thread's state. So programs run in a forked worker,
and only the first that a worker runs may be found to differ.
"""

import importlib
import json
import os
import re
import signal
import sys

from internal.conform.diagnosis.tracer import isolated, run

CPU_SECONDS = 1
MOST_HANGS = 10


def outcome(name, program):
    with isolated() as output:
        try:
            run(name, program)
        except BaseException as raised:
            return output.getvalue(), f"{type(raised).__name__}: {raised}"
    return output.getvalue(), ""


def work(cases, pipe):
    for index, (name, program, expected) in enumerate(cases):
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        found = outcome(name, program)
        if found == (expected, "") or index == 0:
            os.write(pipe, json.dumps([name, *found]).encode() + b"\n")
        if found != (expected, "") or "addaudithook" in program:
            break


def run_worker(cases):
    """The lines that it wrote, and its exit status."""
    read_end, write_end = os.pipe()
    if (worker := os.fork()) == 0:
        try:
            work(cases, write_end)
        finally:
            os._exit(0)
    os.close(write_end)
    with open(read_end) as pipe:
        return pipe.readlines(), os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])


def main():
    cases, hangs = json.load(sys.stdin), 0
    imports = (re.findall(r"^import (\w+)$", program, re.MULTILINE) for _, program, _ in cases)
    for module in set().union(*imports) & sys.stdlib_module_names:
        importlib.import_module(module)  # once, for every worker
    while cases:
        lines, status = run_worker(cases)
        if not lines:
            lines = [json.dumps([cases[0][0], "", f"fatal error: signal {-status}"]) + "\n"]
            if (hangs := hangs + (status == -signal.SIGVTALRM)) > MOST_HANGS:
                sys.exit(3)
        sys.stdout.writelines(lines)
        sys.stdout.flush()
        cases = cases[len(lines) :]


if __name__ == "__main__":
    main()
