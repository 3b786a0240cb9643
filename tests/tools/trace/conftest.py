import pytest


@pytest.fixture(autouse=True)
def quick_recordings(quiet_collector):
    """Most tests here record in this process."""
