import pytest

from internal.gogen.translation import load_translation
from internal.gotree.findings import examine
from internal.gotree.port import read_port
from internal.mirror.table import load_table


@pytest.fixture(scope="session")
def translated():
    """By path, the Go that `genmirror port` writes for the mirror."""
    return {file.path: "\n".join(file.lines) + "\n" for file in load_translation().files}


@pytest.fixture
def write(tmp_path):
    def write(texts):
        for path, text in texts.items():
            (tmp_path / path).parent.mkdir(exist_ok=True)
            (tmp_path / path).write_text(text, encoding="utf-8")
        return tmp_path

    return write


@pytest.fixture
def findings(write):
    table = load_table()
    return lambda texts: examine(read_port(write(texts), table.index), table)
