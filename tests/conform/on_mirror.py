"""Runs `{name: program}` from standard input on the untraced mirror, each in a fork.

It writes `{name: [output, status]}`. As a script, it uses whichever `vm` is first on the path.
"""

import json
import os
import signal
import sys

import vm


def run_in_fork(name, program):
    reader, writer = os.pipe()
    if (child := os.fork()) == 0:
        signal.alarm(20)
        sys.stdout, sys.stderr = open(writer, "w", buffering=1), open(os.devnull, "w")
        namespace, status = {"__name__": "__main__"}, 1
        try:
            vm.RunSource(program, f"{name}.py", namespace)
            status = 0
        finally:
            os._exit(status)
    os.close(writer)
    with open(reader) as pipe:
        output = pipe.read(65536)
    return output, os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])


if __name__ == "__main__":
    programs = json.load(sys.stdin)
    json.dump({name: run_in_fork(name, text) for name, text in programs.items()}, sys.stdout)
