"""The implementation under test: a command that runs a Python file."""

import os
import shlex
import tempfile
from collections.abc import Sequence
from pathlib import Path
from threading import Event

from attrs import frozen

from internal.conform.running.output import decode, visible
from internal.conform.running.process import Finished, Limits, Stop, run_process
from internal.errors import UsageError

PLACEHOLDER = "{}"
PROBE = "print(6 * 7)\n"


@frozen
class Implementation:
    command: str
    """As the user wrote it."""
    words: tuple[str, ...]

    @classmethod
    def parse(cls, command: str) -> Implementation:
        try:
            words = shlex.split(command)
        except ValueError as error:
            raise UsageError(f"cannot read the command {command!r}: {error}") from None
        if not words:
            raise UsageError("--against needs a command, such as 'gopy'")
        return cls(command, (os.path.expanduser(words[0]), *words[1:]))

    def argv(self, script: str, arguments: Sequence[str] = ()) -> list[str]:
        """The script goes in place of `{}`, or else at the end."""
        if any(PLACEHOLDER in word for word in self.words):
            return [*(word.replace(PLACEHOLDER, script) for word in self.words), *arguments]
        return [*self.words, script, *arguments]

    def run(
        self,
        script: Path,
        limits: Limits,
        arguments: Sequence[str] = (),
        cancel: Event | None = None,
    ) -> Finished:
        try:
            return run_process(self.argv(str(script), arguments), limits, cancel)
        except OSError as error:
            raise UsageError(f"cannot run {self.words[0]!r}: {error.strerror}") from None

    def problem_with(self, probe: str, limits: Limits) -> str | None:
        """What goes wrong with a program that should print the same as `PROBE`."""
        with tempfile.TemporaryDirectory(prefix="genmirror-") as folder:
            script = Path(folder, "probe.py")
            script.write_text(probe, encoding="utf-8")
            return probe_problem(self.run(script, limits))

    def check(self, limits: Limits) -> None:
        """Refuse a command that would fail every scenario for one reason."""
        if problem := self.problem_with(PROBE, limits):
            raise UsageError(
                f"{self.command!r} cannot run a script that is just {PROBE.strip()}: it {problem}"
            )


def probe_problem(finished: Finished) -> str | None:
    if finished.stopped is Stop.TIME:
        return f"{finished.ending()} (see --timeout)"
    if finished.stopped or finished.returncode:
        complaint = decode(finished.stderr).strip().splitlines()
        return finished.ending() + (
            f", saying: {visible(complaint[-1][:200])}" if complaint else ""
        )
    if (printed := decode(finished.stdout)) != "42\n":
        return f"printed {printed[:80]!r}, not '42\\n'"
    return None
