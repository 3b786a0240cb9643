"""Runs `{name: program}` from standard input on the untraced mirror.

It writes `[name, output, error]` on a line for each, and uses the first `vm` on the path. That may
have a fault. So each program gets a thread of its own, whose state it is free to spoil, in a worker
process that is replaced if it hangs or crashes.
"""

import json
import os
import signal
import sys
from threading import Thread

from internal.conform.diagnosis.tracer import in_running_order, isolated, run

CPU_SECONDS = 2
MOST_HANGS = 5


def attempt(name, program, errors):
    try:
        run(name, program)
    except BaseException as raised:
        errors.append(f"{type(raised).__name__}: {raised}")


def work(programs, pipe):
    for name, program in programs:
        signal.setitimer(signal.ITIMER_VIRTUAL, CPU_SECONDS)
        errors = []
        with isolated() as output:
            if "import signal" in program:  # which only the main thread may use
                attempt(name, program, errors)
            else:
                (thread := Thread(target=attempt, args=(name, program, errors))).start()
                thread.join()
        os.write(pipe, json.dumps([name, output.getvalue(), "".join(errors)]).encode() + b"\n")


def run_worker(programs):
    """The lines that it wrote, and its exit status."""
    read_end, write_end = os.pipe()
    if (worker := os.fork()) == 0:
        try:
            work(programs, write_end)
        finally:
            os._exit(0)
    os.close(write_end)
    with open(read_end) as pipe:
        return pipe.readlines(), os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])


def main():
    programs, hangs = in_running_order(json.load(sys.stdin)), 0
    while programs:
        lines, status = run_worker(programs)
        if len(lines) < len(programs):
            name, _ = programs[len(lines)]
            lines.append(json.dumps([name, "", f"fatal error: status {status}"]) + "\n")
        if (hangs := hangs + (status == -signal.SIGVTALRM)) > MOST_HANGS:
            sys.exit(3)
        sys.stdout.writelines(lines)
        sys.stdout.flush()
        programs = programs[len(lines) :]


if __name__ == "__main__":
    main()
