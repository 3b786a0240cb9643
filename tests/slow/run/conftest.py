from tests.tools.run.conftest import like_python, mirror, write  # noqa: F401  # fixtures
