"""The generated programs do the same on the mirror as on the host."""

import pytest

from tests.mirror.differential.harness import assert_same
from tests.mirror.differential.kinds import KINDS
from tests.mirror.generated.campaign import for_each_program


@pytest.mark.parametrize("kind", KINDS)
def test_generated(kind):
    for_each_program(kind, assert_same)
