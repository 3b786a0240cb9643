"""Line numbers of the C, as anchors and messages write them."""

from collections.abc import Iterable
from itertools import groupby


def parse_lines(text: str) -> tuple[int, ...]:
    """`"1-3, 7"` as `(1, 2, 3, 7)`. Empty if a run goes backwards."""
    bounds = [[int(bound) for bound in run.split("-")] for run in text.split(",")]
    runs = [range(run[0], run[-1] + 1) for run in bounds]
    return tuple(line for run in runs for line in run) if all(runs) else ()


def format_lines(lines: Iterable[int]) -> str:
    """`(1, 2, 3, 7)` as `"1-3, 7"`."""
    numbered = enumerate(sorted(set(lines)))
    runs = [[line for _, line in run] for _, run in groupby(numbered, lambda n: n[1] - n[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
