"""Random bodies under random operations, on the mirror and on the host.

GENMIRROR_SEQUENCES is how many sequences to run, and GENMIRROR_SEED chooses other programs. The
tests stop at a difference and shrink it. `python -m tests.mirror.generated.campaign` counts them.
"""

import os

from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from tests.mirror.differential.harness import difference
from tests.mirror.differential.kinds import KINDS
from tests.mirror.generated.programs import sequences, sources

SEQUENCES = int(os.environ.get("GENMIRROR_SEQUENCES", "1500"))
SEED = int(os.environ.get("GENMIRROR_SEED", "0"))
PER_PROGRAM = 10


def for_each_program(kind, check, count=SEQUENCES):
    """Call `check(source, *sequences)` for this kind's share of `count` sequences."""
    batches = st.lists(sequences(kind), min_size=PER_PROGRAM, max_size=PER_PROGRAM, unique_by=tuple)

    @seed(SEED)
    @settings(
        max_examples=-(-count // (PER_PROGRAM * len(KINDS))),
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    @given(sources(kind), batches)
    def each(source, batch):
        check(source, *batch)

    each()


def main():
    found = {}

    def compare(source, *batch):
        found.update({hash((source, *steps)): difference(source, steps) for steps in batch})

    for kind in KINDS:
        for_each_program(kind, compare)
    differences = sorted(filter(None, found.values()), key=len)
    print(*differences[:3], f"{len(differences)} of {len(found)} distinct pairs differ", sep="\n\n")


if __name__ == "__main__":
    main()
