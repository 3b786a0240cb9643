"""What docs/port.md and docs/porting.md show."""

import re

import pytest

from internal.gogen.symbols import Role
from internal.gogen.translation import load_translation
from tests.docs.test_manual import blocks
from tests.support.commands import ROOT


@pytest.mark.parametrize("page", ["docs/port.md", "docs/porting.md"])
def test_the_quoted_code_is_current(page):
    assert blocks("go", page)[0] in load_translation().file("objects/generator.py").text
    for python in blocks("python", page):
        assert python in (ROOT / "objects/generator.py").read_text()


def test_the_guide_lists_the_whole_runtime_and_it_is_short():
    program = load_translation().program
    functions = {program.go_name(f) for f in program.having(Role.FUNCTION) if f.is_runtime}
    rows = (ROOT / "docs/porting.md").read_text().partition("| Errors |")[2].partition("\n\n")[0]
    assert set(re.findall(r"`(\w+)`", rows)) == functions
    assert len(functions) <= 46
