"""Chooses the scenarios that `genmirror port` records, and writes their names for it.

    python -m tests.tools.port.choose_scenarios

Run it when the replay's coverage or its count of seeded faults falls.
"""

import re
from itertools import pairwise

from internal.port.recorder.steps import shape, step_text
from internal.port.recordings import COVERING, RARE_PATHS, record_programs
from internal.scenarios.catalog import all_scenarios


def is_steady(scenario):
    """Whether it makes the same calls each time, on any platform."""
    modules = {tag.removeprefix("module:") for tag in scenario.tags if tag.startswith("module:")}
    return modules <= {"sys", "types", "warnings"}


def features(recorded):
    """Each two steps that are at most two apart in a call, whatever their objects' numbers."""
    found = set()
    for call in map(shape, recorded.calls):
        steps = [re.sub(r"#\d+", "", step_text(step)) for step in call]
        found.update(pairwise(steps), pairwise(steps[::2]), pairwise(steps[1::2]))
    return found


def main():
    sources = {scenario.name: scenario.program for scenario in filter(is_steady, all_scenarios())}
    *scenarios, rare = record_programs({**sources, "rare": RARE_PATHS.read_text()})
    known = features(rare)
    left = {scenario.name: features(scenario) - known for scenario in scenarios}
    chosen = set()
    while any(left.values()):
        best = max(left, key=lambda name: len(left[name]))
        chosen.add(best)
        left = {name: found - left[best] for name, found in left.items()}
    COVERING.write_text("".join(f"{name}\n" for name in sources if name in chosen))
    print(f"chose {len(chosen)} of {len(sources)} scenarios")


if __name__ == "__main__":
    main()
