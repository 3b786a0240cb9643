import shutil

import pytest
from attrs import evolve

from internal.xref.anchors import ROOT, load_mirror
from internal.xref.checking import documents, rules
from internal.xref.excuses import EXCUSES_PATH, parse_excuses
from internal.xref.table import load_table
from tests.xref import toy

UNANCHORED = "Objects/genobject.c:{}: this logic line of door_open is neither anchored nor excused"


def problems(mirror=toy.MIRROR, excuses=toy.EXCUSES):
    return list(map(str, rules.check(toy.table(mirror, excuses))))


def test_the_mirror_passes(xref):
    status, output, _ = xref("check")
    assert status == 0, output
    assert "11 of 11 opcodes" in output


def test_the_toy_passes():
    assert problems() == []


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("C:16", "C:16, 25", "door.py:8: anchor C:16, 25 is outside door_open (5-20)"),
        ("C:9", "C:4-9", "door.py:4: anchor C:4-9 is outside door_open (5-20)"),
        ("C:16", "C:9, 16", "door.py:8: anchor C:9, 16 is out of order: it comes after line 14"),
        ("C:19", "C:16, 19", "door.py:13: anchor C:16, 19 is out of order: it comes after line 18"),
        ("C:16", "C:16-17", "door.py:8: anchor C:16-17 starts or ends on a blank line"),
        ("else:", "else:  # C:13", "door.py:6: this mark is not on the first line of a"),
        ("else:", "else:  # C: 13", "door.py:6: cannot read '# C: 13'"),
        ("else:", "else:  # C:14-13", "door.py:6: cannot read '# C:14-13'"),
        (":6 door", ":7 door", "door.py:1: no function cites door_open at line 6"),
        (":18 door", ":6 door", "door.py:11: door_open is already mirrored by objects.door.door_"),
        (":18 door", ":25 door", "door.py:11: line 25 is outside door_open (5-20): cite 6"),
        (":18 door_open", ":18 door_shut", "door.py:11: the index has no door_shut in Objects/"),
    ],
)
def test_one_fault_is_one_problem(old, new, expected):
    (problem,) = problems(toy.edited(toy.MIRROR, old, new))
    assert problem.startswith(f"objects/{expected}")


def test_a_logic_line_needs_an_anchor_or_an_excuse():
    mirror = toy.edited(toy.MIRROR, "C:10-11", "C:10")
    assert problems(mirror) == [UNANCHORED.format(11)]
    assert problems(mirror, toy.EXCUSES + '[lines]\n11 = "a call does it"') == []


def test_a_function_needs_a_mirror_or_an_excuse():
    assert problems(excuses="") == [
        "Objects/genobject.c:23: door_dealloc is neither mirrored nor excused"
    ]


def test_excusing_a_function_does_not_excuse_its_logic():
    found = problems("", toy.EXCUSES + 'door_open = "too hard"')
    assert found == [UNANCHORED.format(line) for line in (9, 10, 11, 14, 16, 19)]


def test_a_citation_needs_a_function_and_anchors():
    assert "objects/door.py:11: jammed cites door_open and anchors no statement" in problems(
        toy.edited(toy.MIRROR, "  # C:19", "")
    )
    found = problems(toy.edited(toy.MIRROR, "def jammed", "\ndef jammed"))
    assert any("door.py:11: this citation is not directly above" in problem for problem in found)


def test_a_syntax_error_is_a_problem():
    assert any("door.py:14: syntax error" in problem for problem in problems(toy.MIRROR + "def"))


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ('door_open = "why"', "door_open is excused, but is mirrored"),
        ('door_doc = "why"', "door_doc is excused, but is no function of Objects/genobject.c"),
        ('[lines]\n9 = "why"', "line 9 is excused, but is anchored"),
        ('[lines]\n8 = "why"', "line 8 is excused, but is not a logic line"),
    ],
)
def test_a_stale_excuse_fails(extra, expected):
    assert problems(excuses=toy.EXCUSES + extra) == [f"{EXCUSES_PATH}:1: {expected}"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [('[too-hard]\nf = "why"', "is not one of"), ('[lines]\n9 = " "', "gives no reason")],
)
def test_an_excuse_needs_an_accepted_ground_and_a_reason(text, expected):
    with pytest.raises(ValueError, match=expected):
        parse_excuses(text)


@pytest.mark.parametrize(("count", "is_too_many"), [(12, False), (13, True)])
def test_twelve_lines_may_be_excused(count, is_too_many):
    table = load_table()
    lines = dict.fromkeys(sorted(table.index.logic_lines)[:count], "why")
    found = rules.check(evolve(table, excuses=evolve(table.excuses, lines=lines)))
    assert any("the limit is 12" in problem.message for problem in found) is is_too_many


def test_an_index_of_another_version_fails():
    table = toy.table()
    (problem,) = rules.check(evolve(table, index=evolve(table.index, version="3.13.0")))
    assert "genmirror xref index" in problem.message


@pytest.fixture
def copy(tmp_path):
    """A copy of the parts of the repository that the check reads."""
    root = tmp_path / "copy"
    for path in (*load_mirror().sources, EXCUSES_PATH, *documents.DOCUMENTS):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, root / path)
    return root


def edit(path, old, new):
    path.write_text(toy.edited(path.read_text(), old, new))


def test_the_command_fails_on_a_lost_anchor_or_opcode(xref, copy):
    edit(copy / "objects/close.py", "  # C:392", "")
    edit(copy / "vm/eval_gen.py", "# CPython: Python/bytecodes.c:436 END_SEND", "")
    status, output, _ = xref("check", "--root", copy)
    assert status == 1
    assert "Objects/genobject.c:392: this logic line of gen_close is neither" in output
    assert "Python/bytecodes.c:436: END_SEND is neither mirrored nor excused" in output


def test_stale_tables_fail_until_they_are_rewritten(xref, copy):
    edit(copy / "objects/close.py", "def is_resume(", "def stands_after_yield(")
    edit(copy / "go.mod.md", "`genSendMethod`", "`edited by hand`")
    edit(copy / "go.mod.md", "## Packages", "## Our packages")
    status, output, _ = xref("check", "--root", copy)
    assert status == 1
    assert "'functions' is stale" in output and "'documented' is stale" in output

    assert xref("tables", "--root", copy)[1] == "Rewrote go.mod.md, docs/correspondence.md\n"
    assert xref("check", "--root", copy)[0] == 0
    assert "stands_after_yield" in (copy / "docs/correspondence.md").read_text()
    assert "## Our packages" in (copy / "go.mod.md").read_text()


def test_a_table_cannot_pass_by_being_removed(xref, copy):
    edit(copy / "go.mod.md", "<!-- generated: pin -->", "")
    status, output, _ = xref("check", "--root", copy)
    assert status == 1 and "the markers of the generated table 'pin' are missing" in output


def test_an_installation_has_no_tables_to_check(xref, copy):
    for path in documents.DOCUMENTS:
        (copy / path).unlink()
    assert xref("check", "--root", copy)[0] == 0
    assert xref("tables", "--root", copy)[0] == 2


def test_a_root_that_is_not_the_project(xref, tmp_path):
    status, _, errors = xref("check", "--root", tmp_path)
    assert status == 2 and "is not a checkout of genmirror" in errors
