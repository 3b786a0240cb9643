"""The Go that is written: it builds, its tests pass, and they notice faults."""

import re

from internal.gogen.translation import load_translation
from tests.slow.go.seeded_faults import missed_faults
from tests.support.commands import GENMIRROR, outcome

DOCUMENTED = """\
package documented

import (
	"genmirror/objects"
	"genmirror/vm"
)

type generator = *objects.Generator

var (
	_ func(generator, objects.Object) (objects.Object, error)    = objects.GeneratorSend
	_ func(generator, ...objects.Object) (objects.Object, error) = objects.GeneratorThrow
	_ func(generator) (objects.Object, error)                    = objects.GeneratorClose
	_ func(generator)                                            = generator.Finalize
	_ objects.Object                                             = objects.GeneratorExit
	_ func(objects.Object) error                                 = vm.GenClose
	_ func(objects.Object, objects.Object) error                 = vm.SetException
	_                                                            = vm.GenSendEx
)
"""


def edit(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_it_is_formatted_and_vets(go, written):
    assert go(written, "gofmt", "-d", ".").stdout == ""
    assert go(written, "go", "vet", "./...").stdout == ""


def test_it_imports_only_plain_parts_of_the_standard_library(go, written):
    template = "{{.Imports}} {{.TestImports}} {{.CgoFiles}}"
    listed = go(written, "go", "list", "-f", template, "./...").stdout
    imports = set(re.findall(r"[\w./]+", listed))
    assert "genmirror/objects" in imports
    assert not imports & {"reflect", "unsafe", "C"} and not any("." in name for name in imports)


def test_only_the_two_casts_of_the_inline_build_are_unsafe(written):
    uses = {
        path.relative_to(written).as_posix(): count
        for path in written.rglob("*.go")
        if (count := path.read_text().count("unsafe."))
    }
    assert uses == {"objects/counting_inline.go": 1, "interpreter/build_inline.go": 1}


def test_audit_finds_nothing_wrong(written):
    ran = outcome(GENMIRROR, "audit", written)
    assert ran.status == 0, ran.stdout


def test_the_documented_names_exist(go, module):
    (module / "documented.go").write_text(DOCUMENTED)
    assert go(module, "go", "build", ".").stdout == ""
    assert "\nfunc GenSendEx(" in (module / "vm/eval_gen.go").read_text()


def test_the_replay_passes_and_reaches_98_percent(go, written, tmp_path):
    profile = tmp_path / "coverage"
    ran = go(
        written, "go", "test", "-coverpkg=./objects,./vm", f"-coverprofile={profile}", "./replay"
    )
    assert ran.returncode == 0, ran.stdout
    translated = {f"genmirror/{file.path}" for file in load_translation().files}
    blocks = [re.split("[: ]", line) for line in profile.read_text().splitlines()[1:]]
    counted = [(int(size), runs != "0") for path, _, size, runs in blocks if path in translated]
    assert sum(size for size, is_run in counted if is_run) >= 0.98 * sum(s for s, _ in counted) > 0


def test_the_replay_catches_95_percent_of_seeded_faults(go, module):
    faults, missed = missed_faults(module)
    assert len(faults) > 900 and len(missed) <= 0.05 * len(faults), missed


def test_a_failure_names_the_program_the_call_and_the_c_line(go, module):
    edit(
        module / "objects/generator.go",
        "return retval, nil // C:450",
        "_ = retval; return None(), nil",
    )
    edit(module / "objects/generator.go", "tstate.CurrentFrame = prev", "_ = prev")
    ran = go(module, "go", "test", "./replay")
    report = " ".join(re.sub(r"#\d+", "", ran.stdout).split())
    assert ran.returncode == 1 and re.search(r": gen-[\w-]+ calls Generator", report)
    assert (
        " calls GeneratorClose(Generator), which differs at "
        "Objects/genobject.c:450 want return object, nil got return None, nil"
    ) in report
    assert re.search(r"genobject.c:509 want ThreadState.CurrentFrame = nil got \S+ = Frame", report)


def test_a_port_has_its_own_object_and_must_supply_each_function(go, module):
    runtime = module / "objects/runtime.go"
    edit(runtime, "type Object any", "type Object interface{ Type() string }")
    with runtime.open("a") as file:
        file.write('func (*ObjectHead) Type() string { return "" }\n')
        file.write('func (Constant) Type() string { return "" }\n')
    assert go(module, "go", "build", "./objects", "./vm").stdout == ""
    edit(runtime, "func ErrSetNone(", "func missing(")
    assert "undefined: ErrSetNone" in go(module, "go", "build", "./objects").stdout
