"""Random bodies under random operations, on the mirror and on the host.

For a long campaign, set GENMIRROR_SEQUENCES to the number of sequences wanted, and GENMIRROR_SEED
to try other programs. With `-s`, each kind prints how many it ran:

    GENMIRROR_SEQUENCES=105000 GENMIRROR_SEED=1 pytest -s tests/generated
"""

import os

import pytest
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis import strategies as st

from tests.differential.harness import assert_same
from tests.differential.kinds import KINDS
from tests.generated.programs import sequences, sources

SEQUENCES = int(os.environ.get("GENMIRROR_SEQUENCES", "1500"))
SEED = int(os.environ.get("GENMIRROR_SEED", "0"))
PER_PROGRAM = 10


@pytest.mark.parametrize("kind", KINDS)
def test_generated(kind):
    compared = set()
    batches = st.lists(sequences(kind), min_size=PER_PROGRAM, max_size=PER_PROGRAM, unique_by=tuple)

    @seed(SEED)
    @settings(
        max_examples=-(-SEQUENCES // (PER_PROGRAM * len(KINDS))),
        database=None,
        deadline=None,
        phases=[Phase.generate, Phase.shrink],
        suppress_health_check=list(HealthCheck),
    )
    @given(sources(kind), batches)
    def compare(source, batch):
        assert_same(source, *batch)
        compared.update([hash((source, *steps)) for steps in batch])

    compare()
    print(f"\n{kind}: {len(compared)} distinct pairs of a program and a sequence")
