"""What a scenario needs beside generators, and whether an implementation has it.

A failure for want of a module or of reference counting says nothing about any line of the C.
"""

from collections.abc import Collection, Iterable

from attrs import frozen

from internal.conform.running.implementation import PROBE, Implementation
from internal.conform.running.process import Limits
from internal.conform.running.results import Result, Status


@frozen
class Need:
    tag: str
    name: str
    probe: str
    """A program without generators, which prints what `PROBE` does if the need is met."""


def finalizing(steps: str) -> str:
    return (
        "done = []\n"
        "class Probe:\n"
        "    def __del__(self):\n"
        "        done.append(True)\n"
        f"probe = Probe()\n{steps}\nif done:\n    {PROBE}"
    )


FINALIZATION = (
    Need("refcount", "reference counting", finalizing("del probe")),
    Need(
        "collector",
        "cycle collection",
        finalizing("probe.cycle = probe\ndel probe\nimport gc\ngc.collect()"),
    ),
)


def needs_of(tags: Collection[str]) -> list[Need]:
    """Modules come first, since a program imports them before it does anything else."""
    modules = (tag.removeprefix("module:") for tag in sorted(tags) if tag.startswith("module:"))
    imports = [Need(f"module:{m}", f"{m} module", f"import {m}\n{PROBE}") for m in modules]
    return imports + [need for need in FINALIZATION if need.tag in tags]


def find_unmet(
    implementation: Implementation, results: Iterable[Result], limits: Limits
) -> list[Need]:
    """Try each thing that a failing scenario needs."""
    tags = {tag for r in results if r.status is not Status.PASS for tag in r.scenario.tags}
    return [need for need in needs_of(tags) if implementation.problem_with(need.probe, limits)]
