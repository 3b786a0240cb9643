import os

import pytest

from internal.conform.diagnosis.coverage import find_coverage
from internal.scenarios.catalog import all_scenarios
from tests.tools.conform.conftest import (  # noqa: F401  # fixtures
    causes,
    command,
    conform,
    without_probes,
    without_the_c,
)


@pytest.fixture(scope="session")
def coverage():
    return find_coverage(all_scenarios(), os.process_cpu_count())
