"""Every name of the runtime shows its contract, its Python and its Go."""

import json

from internal.gogen.symbols import Role
from internal.gogen.translation import load_translation
from internal.xref.runtime import find_runtime_name, runtime_symbols


def test_a_name_that_only_the_runtime_has(xref):
    status, printed, _ = xref("objects.TakeOwnership")
    assert status == 0 and printed.startswith("TakeOwnership moves a finished frame's contents")
    assert "def take_ownership(" in printed and "  interpreter/runtime_objects.go:" in printed
    assert "func (o *FrameObject) takeOwnership() {" in printed


def test_a_name_of_the_c_keeps_its_entry(xref):
    _, printed, _ = xref("PyErr_SetString")
    assert ") ErrSetString(kind Object" in printed and "Python/errors.c:" in printed


def test_json(xref):
    [found] = json.loads(xref("TakeOwnership", "--format", "json")[1])
    assert found["runtime"]["name"] == "take_ownership"
    assert found["reference"][0]["name"] == "(*objectsRuntime).TakeOwnership"


def test_every_name_is_found_in_both_languages():
    for symbol in runtime_symbols():
        found = find_runtime_name(symbol.name)
        assert find_runtime_name(load_translation().program.go_name(symbol)).go == found.go
        assert found.contract or symbol.role is Role.VALUE, symbol.name
        assert found.reference or symbol.role in (Role.OPTIONAL, Role.TYPE_TEST), symbol.name
