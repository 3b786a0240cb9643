import shutil

import pytest
from attrs import evolve

from internal.mirror import ROOT, mirror_paths, parse_mirror, runtime_paths
from internal.mirror.excuses import EXCUSES_PATH, parse_excuses
from internal.mirror.table import load_table
from internal.xref.checking import account, documents, rules
from internal.xref.proof.record import RECORD_PATH, Record
from tests.tools.xref import toy

UNANCHORED = "Objects/genobject.c:{}: this statement of door_open is neither anchored nor excused"
STATEMENTS = '[statements."Objects/genobject.c"]\n'
WITH_ASSERT = toy.edited(toy.C, "/* if (this) were code, it would return */", "assert(door);")
WITH_CAST = toy.edited(toy.C, "/* if (this) were code, it would return */", "Key *k = (Key *)door;")
WITH_DECREF = toy.edited(toy.C, "/* if (this) were code, it would return */", "Py_DECREF(key);")
WITH_DEL = toy.edited(toy.MIRROR, "    if door", "    del key  # C:8\n    if door")


def problems(mirror=toy.MIRROR, excuses="", c=toy.C):
    return list(map(str, rules.check(toy.table(mirror, toy.EXCUSES + excuses, c))))


@pytest.mark.parametrize(
    ("c", "right", "wrong"),
    [
        ("Py_DECREF(key)", "del key", "Py_INCREF(key)"),
        ("Py_XINCREF(key)", "Py_XINCREF(key)", "del key"),
        ("door->key = Py_NewRef(key)", "door.key = Py_NewRef(key)", "door.key = key"),
        ("Py_CLEAR(door->key)", "door.key = Py_CLEAR(door.key)", "door.key = None"),
    ],
)
def test_each_reference_that_the_c_takes_or_drops_needs_its_statement(c, right, wrong):
    c = toy.edited(WITH_DECREF, "Py_DECREF(key)", c)
    assert problems(toy.edited(WITH_DEL, "del key", right), c=c) == []
    assert "C line 8 names Py_" in problems(toy.edited(WITH_DEL, "del key", wrong), c=c)[0]
    assert problems(c=c) == [UNANCHORED.format(8)]


def test_the_mirror_passes(xref):
    status, output, _ = xref("check")
    assert status == 0, output
    assert "0 unaccounted for" in output and "0 unmarked" in output


def test_the_toy_passes_with_its_whole_account():
    assert problems(c=WITH_CAST) == []
    assert account.summarize(toy.table(c=WITH_CAST)).splitlines() == [
        "- Definitions: 3 mirrored (function 1; struct or enum 1; type, table or constant 1), "
        "1 left out with a reason, and 0 left to the host.",
        "- Their 9 C statements, fields and rows: 7 mirrored, 0 asserts restated as invariants, "
        "2 of a kind that needs no mirror (cast 1; empty slot 1), 0 left out with a reason, "
        "and 0 unaccounted for.",
        "- The mirror's statements: 6 that name their C line, 0 marked as having none, "
        "and 0 unmarked.",
    ]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("C:16", "C:16, 25", "door.py:8: anchor C:16, 25 is outside door_open (5-20)"),
        ("C:9", "C:4-9", "door.py:4: anchor C:4-9 is outside door_open (5-20)"),
        ("C:16", "C:8, 16", "door.py:8: anchor C:8, 16 is out of order: it comes after line 14"),
        ("C:19", "C:15, 19", "door.py:13: anchor C:15, 19 is out of order: it comes after line 18"),
        ("C:16", "C:16-17", "door.py:8: anchor C:16-17 starts or ends on a blank line"),
        ("else:", "else:  # C:13", "door.py:6: this mark is not on the first line of a"),
        ("else:", "else:  # C: 13", "door.py:6: cannot read '# C: 13'"),
        ("else:", "else:  # C:14-13", "door.py:6: cannot read '# C:14-13'"),
        (":6 door", ":7 door", "door.py:1: nothing cites door_open at line 6"),
        (":18 door", ":6 door", "door.py:11: door_open is already mirrored by objects.door.door_"),
        (":18 door", ":25 door", "door.py:11: line 25 is outside door_open (5-20): cite 6"),
        (
            ":37 door_methods",
            ":37 door_methods\ndoor = 1\n#",
            "door.py:24: door_methods has neither",
        ),
        ("    else:", "        creak()\n    else:", "door.py:6: this has neither an anchor nor"),
        (
            "    else:",
            "    # invariant: door  # C:9\n    else:",
            "door.py:6: door_open has no assert",
        ),
    ],
)
def test_one_fault_is_one_problem(old, new, expected):
    (problem,) = problems(toy.edited(toy.MIRROR, old, new))
    assert problem.startswith(f"objects/{expected}")


def test_definitions_stand_in_the_order_of_the_c():
    function, label, struct, table = toy.MIRROR.split("\n\n\n")
    assert problems("\n\n\n".join([function, struct, label, table])) == [
        "objects/door.py:16: jammed is out of order: the C has it before Door"
    ]


@pytest.mark.parametrize("changes", [12, 13])
def test_reading_the_c_changes_file_at_most_12_times(changes):
    texts = {"objects/even.py": "", "objects/odd.py": ""}
    for n in range(changes + 1):
        texts[list(texts)[n % 2]] += f"# CPython: Objects/genobject.c:{n + 1} f{n}\nf{n} = 1\n"
    found = [problem.message for problem in rules.check_order(parse_mirror(texts).cited)]
    expected = "reading it changes file 13 times, over 12: objects/odd.py at 2, objects/even.py"
    assert [message[: len(expected)] for message in found] == [expected] * (changes - 12)


def test_a_citation_must_name_a_symbol_of_the_perimeter():
    found = problems(toy.edited(toy.MIRROR, ":18 door_open", ":18 door_shut"))
    assert "objects/door.py:11: the index has no door_shut in Objects/genobject.c" in found
    outside = parse_mirror({"vm/x.py": "# CPython: Python/errors.c:1 PyErr_Clear\nx = 1\n"})
    found = rules.check(evolve(load_table(), mirror=outside))
    assert any(problem.message.startswith("add PyErr_Clear to") for problem in found)


def test_a_statement_needs_an_anchor_or_an_excuse():
    mirror = toy.edited(toy.MIRROR, "C:10-11", "C:10")
    assert problems(mirror) == [UNANCHORED.format(11)]
    assert problems(mirror, STATEMENTS + '11 = "a call does it"') == []


def test_a_dropped_reference_needs_a_statement_that_drops_it():
    def with_first(statement):
        return toy.edited(toy.MIRROR, "    if door", f"    {statement}  # C:8\n    if door")

    assert problems(c=WITH_DECREF) == [UNANCHORED.format(8)]
    assert problems(with_first("del key"), c=WITH_DECREF) == []
    assert "C line 8 names Py_DECREF" in problems(with_first("use(key)"), c=WITH_DECREF)[0]


def test_a_field_needs_an_anchor():
    (problem,) = problems(toy.edited(toy.MIRROR, "bool  # C:34", "bool  # ours"))
    assert problem.endswith(":34: this member of Door is neither anchored nor excused")


def test_an_assert_needs_an_invariant_or_an_excuse():
    (problem,) = problems(c=WITH_ASSERT)
    assert problem.endswith(":8: this assert of door_open is neither restated nor excused")
    restated = toy.edited(toy.MIRROR, "    if door", "    # invariant: door  # C:8\n    if door")
    assert problems(restated, c=WITH_ASSERT) == []
    assert problems(excuses=STATEMENTS + '8 = "the type says so"', c=WITH_ASSERT) == []


@pytest.mark.parametrize(
    ("added", "c"),
    [("locked = door.locked  # C:9", toy.C), ("k = door  # C:8", WITH_CAST)],
    ids=["a shared line", "a cast"],
)
def test_a_statement_that_the_c_does_not_need_is_held_by_the_digest(added, c):
    mirror = toy.edited(toy.MIRROR, "    if door", f"    {added}\n    if door")
    assert problems(mirror, c=c) == []
    tables = toy.table(mirror, c=c), toy.table(c=c)
    having, lacking = (Record(table.index, table.mirror).digest("door_open") for table in tables)
    assert having != lacking


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("OSError()", "KeyError()", "door.py:5: C line 10 names PyExc_OSError, and nothing"),
        ("    if door.locked:", "    with door.locked:", "door.py:4: C line 9 branches, and"),
        ("door.state = 1", "pass", "genobject.c:14: this statement of door_open is neither"),
    ],
)
def test_an_anchor_must_be_on_a_statement_that_resembles_the_c(old, new, expected):
    mirror = toy.edited(toy.edited(toy.MIRROR, "    else:", "    if True:  # ours"), old, new)
    assert expected in problems(mirror)[0]


def test_a_function_needs_a_mirror_or_an_excuse():
    assert list(map(str, rules.check(toy.table(excuses="")))) == [
        "Objects/genobject.c:23: door_dealloc is neither mirrored nor excused"
    ]


def test_a_citation_must_be_directly_above_its_definition():
    found = problems(toy.edited(toy.MIRROR, "def jammed", "\ndef jammed"))
    assert any("door.py:11: this citation is not directly above" in problem for problem in found)


def test_a_syntax_error_is_a_problem():
    assert any("door.py:23: syntax error" in problem for problem in problems(toy.MIRROR + "def"))


@pytest.mark.parametrize(
    ("extra", "expected"),
    [
        ('door_open = "why"', "door_open is excused, but is mirrored"),
        ('door_doc = "why"', "door_doc is excused, but is no function of Objects/genobject.c"),
        (STATEMENTS + '9 = "why"', "Objects/genobject.c:9 has nothing left to excuse"),
        (STATEMENTS + '8 = "why"', "Objects/genobject.c:8 has nothing left to excuse"),
    ],
)
def test_a_stale_excuse_fails(extra, expected):
    assert problems(excuses=extra) == [f"{EXCUSES_PATH}:1: {expected}"]


def test_an_excuse_may_not_cover_an_anchored_statement():
    found = problems(toy.edited(toy.MIRROR, "C:10-11", "C:10"), STATEMENTS + '9-11 = "why"')
    assert [problem.partition(".c:")[2] for problem in found] == [
        "10 is excused, but is anchored",
        "9 is excused, but is anchored",
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('[too-hard]\nf = "why"', "is not one of"),
        (STATEMENTS + '9 = " "', "gives no reason"),
        ("statements = 1", "must be a table"),
    ],
)
def test_an_excuse_needs_an_accepted_ground_and_a_reason(text, expected):
    with pytest.raises(ValueError, match=expected):
        parse_excuses(text)


def test_an_index_of_another_version_fails():
    table = toy.table()
    (problem,) = rules.check(evolve(table, index=evolve(table.index, version="3.13.0")))
    assert "genmirror xref index" in problem.message


@pytest.fixture
def copy(tmp_path):
    """A copy of the parts of the repository that the check reads."""
    root = tmp_path / "copy"
    for path in (
        *mirror_paths(),
        *runtime_paths(),
        EXCUSES_PATH,
        RECORD_PATH,
        *documents.DOCUMENTS,
    ):
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / path, root / path)
    return root


def edit(path, old, new):
    path.write_text(toy.edited(path.read_text(), old, new))


def test_the_command_fails_on_a_lost_anchor_or_opcode(xref, copy):
    edit(copy / "objects/generator.py", "  # C:392", "")
    edit(copy / "vm/bytecodes.py", "# CPython: Python/bytecodes.c:436 END_SEND", "")
    status, output, _ = xref("check", "--root", copy)
    assert status == 1
    assert "Objects/genobject.c:392: this statement of gen_close is neither" in output
    assert "Python/bytecodes.c:436: END_SEND is neither mirrored nor excused" in output


def test_stale_tables_fail_until_they_are_rewritten(xref, copy):
    edit(copy / "objects/generator.py", "def is_resume(", "def stands_after_yield(")
    edit(copy / "objects/generator.py", "if is_resume(", "if stands_after_yield(")
    edit(copy / "go.mod.md", "`genSendMethod`", "`edited by hand`")
    edit(copy / "go.mod.md", "## Names", "## Our names")
    status, output, _ = xref("check", "--root", copy)
    assert status == 1
    assert "'genobject' is stale" in output and "'documented' is stale" in output

    assert xref("tables", "--root", copy)[1] == "Rewrote go.mod.md, docs/correspondence.md\n"
    assert "is stale" not in xref("check", "--root", copy)[1]
    assert "stands_after_yield" in (copy / "docs/correspondence.md").read_text()
    assert "## Our names" in (copy / "go.mod.md").read_text()


def test_a_proved_function_may_change_its_comments_but_not_its_code(xref, copy):
    edit(copy / "vm/eval_gen.py", "# There is only one frame", "# There is just one frame")
    edit(copy / "objects/generator.py", "steal(err), True)", "steal(err), False)")
    status, output, _ = xref("check", "--root", copy)
    assert status == 1 and "1 problem" in output
    assert "GeneratorClose has changed since its proof; run 'genmirror xref prove" in output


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
