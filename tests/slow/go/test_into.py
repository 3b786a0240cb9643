"""What `port --into` adds is Go that builds, in a tree with names of its own."""

import re

import pytest

from genmirror.main import main
from internal.port.into import library
from tests.support.trees import GO_MOD, edit, next_release, write

CORE = """\
package core

type Object interface{ Type() *Type }

type Type struct{}

type Header struct{ class *Type }

func (h *Header) Type() *Type { return h.class }

type Frame struct{}

type Kind string

var None, TypeType, GeneratorExit Object

func ArgCheckPositional(name string, nargs int) error { return nil }

func FrameState() {}
"""
OPTIONS = """--objects=internal/py --vm=. --kit=internal/kit --prefix=gen_ --use=Object
--use=ObjectHead=Header --use=TypeType --use=GeneratorExit --use=ExcGeneratorExit=GeneratorExit
--use=ArgCheckPositional --rename=None=NoneObject --rename=Kind=GeneratorKind
--rename=FrameState=GenState --rename=FrameCreated=GeneratorHasNotStartedYet""".split()


def into(root, *options):
    assert main(["port", "--into", str(root), *options]) == 0


def assert_is_clean(go, root):
    assert go(root, "gofmt", "-d", ".").stdout == ""
    assert go(root, "go", "vet", "-tags=pydebug", "./...").stdout == ""


@pytest.mark.parametrize("layer", ["objects", "opcodes"])
def test_a_layer_builds_alone_and_has_nothing_unused(go, tmp_path, layer):
    # Package `gen` would be hidden by the variables of that name.
    into(write(tmp_path, {"go.mod": GO_MOD}), f"--layer={layer}", "--objects=gen", "--kit=kit")
    assert_is_clean(go, tmp_path)
    texts = {path: path.read_text() for path in tmp_path.glob("[gv]*/*.go")}
    code = re.sub(r"//.*", "", "".join(texts.values()))
    for path, text in texts.items():
        names = re.findall(r"^(?:func|type|var|const) (\w+)", text, re.MULTILINE)
        for name in (name for name in names if name[0].islower() or path.name == "runtime.go"):
            assert name == "init" or len(re.findall(rf"\b{name}\b", code)) > 1, name
    assert main(["audit", str(tmp_path)]) == 0


@pytest.mark.parametrize("options", [[], ["--layer=opcodes", "--rename=Frame=InterpreterFrame"]])
def test_it_builds_over_a_ports_own_names(go, tmp_path, options):
    into(write(tmp_path, {"go.mod": GO_MOD, "internal/py/core.go": CORE}), *OPTIONS, *options)
    assert_is_clean(go, tmp_path)


def test_a_merged_tree_is_formatted_and_builds(go, tmp_path, monkeypatch):
    into(write(tmp_path, {"go.mod": GO_MOD}))
    edit(
        tmp_path / "objects/structs.go",
        "\tHooksInited ",
        "\tAFieldWithALongName int\n\tHooksInited ",
    )
    edit(tmp_path / "objects/generator.go", "GenCloseHook(yf)", "GenCloseHook(NewRef(NewRef(yf)))")
    edit(tmp_path / "objects/runtime.go", "type FrameRef any", "type FrameRef = *struct{}")
    assert go(tmp_path, "gofmt", "-w", ".").stdout == ""
    release = next_release(("# No `try` has been entered yet", "# No `try` has begun yet"))
    monkeypatch.setattr(library, "load_translation", lambda own_frames: release)
    into(tmp_path)
    assert (
        "GenCloseHook(NewRef(NewRef(yf))) // C:1108"
        in (tmp_path / "objects/generator.go").read_text()
    )
    assert_is_clean(go, tmp_path)
