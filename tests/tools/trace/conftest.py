import gc

import pytest


@pytest.fixture
def quiet_collector():
    """What other tests have left is neither finalized in a recording nor searched each time."""
    gc.collect()
    gc.freeze()
    yield
    gc.unfreeze()
