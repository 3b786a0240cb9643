"""The implementation under test: a command that runs a Python file."""

import os
import re
import shlex
import subprocess
import sys
import textwrap
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Event

from attrs import evolve, frozen

from internal.conform.running.output import decode, visible
from internal.conform.running.process import Finished, Limits, Stop, run_process
from internal.errors import UsageError

PLACEHOLDER = "{}"
START_UP_PROBE = "print(6 * 7)"


def split_command(command: str) -> list[str]:
    """Split as a shell does, except that a file's path is one word, and Windows keeps its `\\`."""
    if os.sep in command and os.path.isfile(command):
        return [command]
    lexer = shlex.shlex(command, posix=True)
    lexer.whitespace_split, lexer.commenters = True, ""
    if sys.platform == "win32":
        lexer.escape = ""
    return list(lexer)


@frozen
class Implementation:
    command: str
    """As the user wrote it."""
    words: tuple[str, ...]
    needs_relative_paths: bool = False

    @classmethod
    def parse(cls, command: str) -> Implementation:
        try:
            words = split_command(command)
        except ValueError as error:
            raise UsageError(f"cannot read the command {command!r}: {error}") from None
        if not words:
            raise UsageError("--against needs a command, such as 'gopy'")
        return cls(command, (os.path.expanduser(words[0]), *words[1:]))

    @property
    def is_gopy(self) -> bool:
        """Whether it names gopy, as `./gopy-dev`, `gopy.exe` and `go run ./cmd/gopy` do."""
        return any(re.match(r"gopy(?![a-z])", Path(word).name.lower()) for word in self.words)

    def argv(self, script: str, arguments: Sequence[str] = ()) -> list[str]:
        """The script goes in place of `{}`, or else at the end."""
        if any(PLACEHOLDER in word for word in self.words):
            return [*(word.replace(PLACEHOLDER, script) for word in self.words), *arguments]
        return [*self.words, script, *arguments]

    def command_line(self, script: str) -> str:
        """To paste into the system's shell."""
        join = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
        return join(self.argv(script))

    def run(
        self,
        script: Path,
        limits: Limits,
        arguments: Sequence[str] = (),
        cancel: Event | None = None,
    ) -> Finished:
        try:
            path = os.path.relpath(script) if self.needs_relative_paths else str(script)
        except ValueError:
            raise UsageError(f"{self.command!r} cannot open {script} from this drive") from None
        try:
            return run_process(self.argv(path, arguments), limits, cancel)
        except OSError as error:
            raise UsageError(f"cannot run '{self.words[0]}': {error.strerror}") from None

    def run_all(
        self,
        programs: Mapping[str, str],
        limits: Limits,
        jobs: int = 1,
        on_finish: Callable[[], object] = lambda: None,
    ) -> dict[str, Finished]:
        """Run each program, by its name, in a process of its own, `jobs` at a time."""
        cancel = Event()

        def run_one(name: str) -> Finished:
            script = Path(folder, f"{name}.py")
            script.write_bytes(programs[name].encode())
            finished = self.run(script, limits, cancel=cancel)
            on_finish()
            return finished

        parent = os.getcwd() if self.needs_relative_paths else None
        with TemporaryDirectory(prefix="genmirror-", dir=parent) as folder:
            pool = ThreadPoolExecutor(jobs)
            try:
                return dict(zip(programs, pool.map(run_one, programs), strict=True))
            finally:
                # The children are in other sessions, where Ctrl-C does not reach them.
                cancel.set()
                pool.shutdown(cancel_futures=True)


def start_up(implementation: Implementation, limits: Limits) -> Implementation:
    """Check that it can run a trivial program, and find whether it needs a relative path."""
    probe = {"probe": f"{START_UP_PROBE}\n"}
    finished = implementation.run_all(probe, limits)["probe"]
    if not finished.stopped and not has_started(finished) and os.access(os.curdir, os.W_OK):
        implementation = evolve(implementation, needs_relative_paths=True)
        finished = implementation.run_all(probe, limits)["probe"]
    if not has_started(finished):
        raise UsageError(start_up_error(implementation, finished))
    return implementation


def has_started(finished: Finished) -> bool:
    return finished.is_clean and decode(finished.stdout) == "42\n"


def start_up_error(implementation: Implementation, finished: Finished) -> str:
    problem = "did not print just 42" if finished.is_clean else finished.ending()
    if finished.stopped is Stop.TIME:
        problem += " (see --timeout)"
    command = visible(implementation.command)
    lines = [f"'{command}' cannot run a script that is just {START_UP_PROBE}: it {problem}"]
    printed = b"" if finished.stopped is Stop.OUTPUT else finished.stdout
    for stream, data in (("standard output", printed), ("standard error", finished.stderr)):
        if text := visible(decode(data).rstrip()):
            lines += [f"Its {stream}:", textwrap.indent(text, "  ")]
    if implementation.is_gopy and "GOPY_STDLIB" not in os.environ:
        lines.append("Away from its own tree, gopy needs GOPY_STDLIB to name its stdlib folder.")
    return "\n".join(lines)
