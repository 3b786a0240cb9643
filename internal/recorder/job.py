"""A program to trace for the viewer. `trace/capture.py` runs it in a process of its own."""

import marshal
import os
from os import getpid
from pathlib import Path

from attrs import frozen

from internal.recorder.destination import WRITE_BYTES, Destination
from internal.recorder.events import Level
from internal.recorder.session import Session
from internal.recorder.writers import Writer
from internal.runner.target import Target

# The files in the folder that the two processes share.
JOB, EVENTS, EXCEPTION = "job", "events.jsonl", "exception.txt"


@frozen
class Job:
    target: Target
    level: Level
    limit: int
    only: str | None

    def save(self, folder: Path) -> None:
        fields = self.target[:], int(self.level), self.limit, self.only
        (folder / JOB).write_bytes(marshal.dumps(fields))
        (folder / EVENTS).touch()
        (folder / EXCEPTION).touch()


def run_job(folder_name: str) -> BaseException:
    """Write the program's events, and the exception that ends it, even past the limit.

    The exception's file has two lines: how many events came before it, and its description.
    """
    folder, process = Path(folder_name), getpid()
    target, level, limit, only = marshal.loads((folder / JOB).read_bytes())
    events, exception = [
        Destination(os.open(path, WRITE_BYTES), str(path))
        for path in (folder / EVENTS, folder / EXCEPTION)
    ]
    session = Session(Writer(events), Level(level), limit, only, views=True)
    ending = session.launch(Target(*target))
    if getpid() == process:  # A process that the program forked comes back here too.
        session.reporter.flush()
        exception.write(f"{session.reporter.recorded + 1}\n{session.subjects.describe(ending)}")
    return ending
