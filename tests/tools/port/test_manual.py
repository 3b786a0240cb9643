"""What docs/port.md and docs/porting.md show."""

import re

import pytest

from genmirror.main import main
from internal.gogen.symbols import Role
from internal.gogen.translation import load_translation
from tests.docs.test_manual import blocks
from tests.support.commands import ROOT
from tests.support.trees import GO_MOD, write


@pytest.mark.parametrize("page", ["docs/port.md", "docs/porting.md"])
def test_the_quoted_code_is_current(page):
    assert blocks("go", page)[0] in load_translation().file("objects/generator.py").text
    for python in blocks("python", page):
        assert python in (ROOT / "objects/generator.py").read_text()


def test_the_runtime_is_short():
    assert sum(f.is_runtime for f in load_translation().program.having(Role.FUNCTION)) <= 46


def test_the_guide_places_all_of_the_smaller_layers_runtime_in_gopy(tmp_path):
    assert main(["port", "--into", str(write(tmp_path, {"go.mod": GO_MOD}))]) == 0
    skeleton = "".join(path.read_text() for path in tmp_path.glob("*/runtime.go"))
    guide = (ROOT / "docs/porting.md").read_text()
    fits = {"Direct": [], "Adapter": [], "Not located": []}
    for fit, names in re.findall(rf"^\| ({'|'.join(fits)}) \|(.*?)\|", guide, re.MULTILINE):
        fits[fit] += re.findall(r"`(\w+)`", names)
    listed = [name for names in fits.values() for name in names]
    assert sorted(listed) == sorted(re.findall(r"^func (\w+)", skeleton, re.MULTILINE))
    claim = "Of the {} functions, {} map directly, {} need an adapter, {} were not located"
    assert claim.format(len(listed), *map(len, fits.values())) in guide
