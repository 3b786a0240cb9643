"""Every name of the runtime shows its contract, its Python and its Go."""

import json

import pytest

from genmirror.main import main
from internal.gogen.symbols import Role
from internal.gogen.translation import load_translation
from internal.xref.runtime import declarations, find_runtime_name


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
    symbols = load_translation().program.symbols.values()
    for symbol in (s for s in symbols if s.is_runtime and s.role is not Role.ALIAS):
        found = find_runtime_name(symbol.name)
        assert find_runtime_name(load_translation().program.go_name(symbol)).go == found.go
        assert found.contract or symbol.role is Role.VALUE, symbol.name
        assert found.reference or symbol.role in (Role.OPTIONAL, Role.TYPE_TEST), symbol.name


@pytest.mark.parametrize("layer", [[], ["--layer", "opcodes"]])
def test_every_name_that_a_porter_is_asked_to_write_is_found(tmp_path, layer):
    (tmp_path / "go.mod").write_text("module theirs\n\ngo 1.22\n")
    assert main(["port", "--into", str(tmp_path), *layer]) == 0
    files = tmp_path.rglob("runtime.go")
    asked = [code.name for file in files for code in declarations("", file.read_text("utf-8"))]
    assert len(asked) > 70
    assert [name for name in asked if not find_runtime_name(name)] == []


def test_an_accessor_shows_the_field_that_it_stands_for(xref):
    status, printed, _ = xref("ThreadStateSetExcInfo")
    assert status == 0 and printed.startswith("ThreadStateSetExcInfo makes an item the top")
    assert "Only the smaller layer" in printed and " exc_info: ErrStackItem" in printed
    assert "func ThreadStateSetExcInfo(tstate ThreadRef," in printed
    assert "Reference objects.ThreadState.ExcInfo  objects/frame.go:" in printed
    assert "Only the smaller layer" not in xref("exc_info")[1]


def test_a_contract_that_differs_between_the_layers_is_given_for_both(xref):
    larger, _, smaller = xref("EvalFrame")[1].partition("In the smaller layer:")
    assert "However the frame leaves" in smaller and "However the frame leaves" not in larger
    assert larger.startswith("EvalFrame ")


def test_the_eval_loop_is_shown_without_all_that_it_calls():
    [loop] = find_runtime_name("EvalFrame").reference
    assert loop.path == "interpreter/eval.go"
    assert "discard" in [code.name for code in find_runtime_name("Decref").reference]


def test_a_misspelt_name_is_suggested(xref):
    assert "did you mean FrameSetPrevious" in xref("FrameSetPrevius")[2]
