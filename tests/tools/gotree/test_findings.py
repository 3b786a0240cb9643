"""What is ported, stale and missing in the mirror's own Go, after each kind of edit."""

import re

import pytest

from internal.cpython.index import GENOBJECT, load_index
from internal.gotree.findings import State
from internal.mirror import load_mirror

GO = "objects/generator.go"
BRANCH = r"\tif .* // C:396\n.*\n\t}\n"


def c(name, file=GENOBJECT):
    return load_index().symbol(file, name)


@pytest.fixture
def edited(translated, findings):
    def edited(pattern, replacement, path=GO):
        text, count = re.subn(pattern, replacement, translated[path], count=1)
        assert count
        return findings(translated | {path: text})

    return edited


def needing_work(found):
    states = {entry.symbol.name: found.state(entry.symbol) for entry in found.table.entries}
    return {name: s for name, s in states.items() if s not in (State.PORTED, State.OPTIONAL)}


def test_an_unedited_port_has_all_that_the_mirror_has(translated, findings):
    found = findings(translated)
    for entry in found.table.entries:
        assert found.state(entry.symbol) is (State.PORTED if entry.mirrors else State.OPTIONAL)
    assert found.port.anchored.keys() >= {at for at in load_mirror().tied if load_mirror().at(*at)}


def test_an_enums_values_are_part_of_its_type(translated, findings):
    (go,) = findings(translated).port.of(c("PyFrameState", "Include/internal/pycore_frame.h"))
    assert [anchor.c_lines for anchor in go.anchors] == [(line,) for line in range(47, 53)]
    assert go.source[-1] == ")"


def test_constants_that_cite_the_c_stand_for_themselves(findings):
    text = "package p\ntype F int\nconst (\n// code.h:123 CO_GENERATOR\nCoGenerator F = 32\n)\n"
    (go,) = findings({"a.go": text}).port.of(c("CO_GENERATOR", "Include/cpython/code.h"))
    assert go.name == "CoGenerator"


def test_a_deleted_branch(edited):
    found = edited(BRANCH, "")
    assert needing_work(found) == {"gen_close": State.INCOMPLETE}
    (mark,) = found.marks(c("gen_close"))
    assert mark.c_lines == (396, 397)
    assert mark.file.lines[mark.line - 1].startswith("func GeneratorClose(")


@pytest.mark.parametrize("to", [r"\2\1}\n", r"\2}\n\nfunc helper() {\n\1}\n"])
def test_a_moved_branch_is_still_there(edited, to):
    found = edited(rf"({BRANCH})((?:.*\n)*?)}}\n", to)
    assert needing_work(found) == {}
    file, anchor = found.port.anchored[GENOBJECT, 396]
    assert file.lines[anchor.line - 1].endswith("// C:396")


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [(387, 9, "gen_close"), (387, 129, "gen_close"), (541, 9999, "_gen_throw")],
    ids=["anywhere", "to a line that calls it", "of a label"],
)
def test_a_changed_citation_is_stale_and_finds_its_own_function(edited, old, new, name):
    found = edited(f":{old} {name}", f":{new} {name}")
    assert needing_work(found) == {name: State.STALE}
    (mark,) = found.marks(c(name))
    assert mark.message.endswith(f"cite {old}")
    assert mark.file.lines[mark.line - 1].endswith(f":{new} {name}")
    cited = [function.c_line for function in load_mirror().of(GENOBJECT, name)]
    assert sorted(go.c_line for go in found.port.of(c(name))) == cited
    assert found.port.of(c(name))[0].c_line == cited[0]


@pytest.mark.parametrize(("name", "path"), [("gen_close", GO), ("exception_unwind", "vm/ceval.go")])
def test_a_deleted_function_or_label(edited, name, path):
    found = edited(rf"// CPython: \S+ {name}\n(?:.*\n)*?}}\n", "", path)
    assert needing_work(found) == {name: State.MISSING}


def test_a_function_that_lost_its_citation(edited):
    found = edited(r"// CPython: \S+ gen_close\n", "")
    assert needing_work(found) == {"gen_close": State.UNCITED}
