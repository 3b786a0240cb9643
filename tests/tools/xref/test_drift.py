import json

import pytest

from internal.cpython.index import BYTECODES, FILES, GENOBJECT
from internal.xref.drift import drift, report
from tests.tools.xref import toy

DEFINITIONS = ("door_open", "door_dealloc", "Door", "door_methods")


def changes(text):
    return {change.name: change for change in drift(toy.table(), {GENOBJECT: text})}


def statuses(text):
    return {name: str(change.status) for name, change in changes(text).items()}


def test_spacing_is_not_drift():
    assert statuses(toy.C.replace("    ", "\t")) == dict.fromkeys(DEFINITIONS, "same")


def test_lines_added_above_only_move_a_function():
    text = toy.edited(toy.C, "static void\n", "/* Frees it. */\n\nstatic void\n")
    assert statuses(text) == dict.fromkeys(DEFINITIONS, "moved") | {"door_open": "same"}


@pytest.mark.parametrize(
    ("old", "new", "revisit"),
    [
        ("= OPEN", "= AJAR", [7]),
        ("PyExc_OSError", "PyExc_KeyError", [5]),
        ("        goto jammed;\n", "", [5]),
        ("return -1", "return -2", [13]),
        ("    return 0;\n", "    creak();\n    return 0;\n", [7, 8]),
        ("    else {\n", "    else if (door->shut) {\n", [5, 7]),
    ],
)
def test_a_change_names_our_lines(old, new, revisit):
    change = changes("\n" + toy.edited(toy.C, old, new))["door_open"]
    assert change.status == "changed"
    assert change.revisit == [f"objects/door.py:{line}" for line in revisit]


def test_a_changed_table_is_drift_too():
    assert statuses(toy.edited(toy.C, "{NULL}", '{"open"}'))["door_methods"] == "changed"


def test_a_rename_is_gone_and_new_with_a_hint():
    found = changes(toy.C.replace("door_open", "door_unlock"))
    gone = found["door_open"]
    assert (gone.status, gone.renamed_to) == ("gone", "door_unlock")
    assert gone.revisit == ["objects/door.py:2", "objects/door.py:12"]
    assert found["door_unlock"].status == "new"


def test_the_report():
    text = "\n" + toy.edited(toy.C, "= OPEN", "= AJAR") + "int\ndoor_new(void)\n{\n}\n"
    assert list(report(list(changes(text).values()), {GENOBJECT: text})) == [
        "Changed:",
        "  door_open  Objects/genobject.c:5-20 -> 6-21  objects.door.door_open",
        "    14 rewritten: revisit objects/door.py:7",
        "      +   15         door->gi_frame_state = AJAR;",
        "",
        "New:",
        "  door_new  Objects/genobject.c:41-44",
        "",
        "Only moved:",
        "  door_dealloc  Objects/genobject.c:22-28 -> 23-29 (+1)",
        "  Door  Objects/genobject.c:33-35 -> 34-36 (+1)",
        "  door_methods  Objects/genobject.c:37-39 -> 38-40 (+1)",
        "",
        f"Absent, and not compared: {', '.join(FILES[1:])}.",
        "Against CPython 3.14.7: 1 changed, 0 gone, 1 new, 3 moved, 0 same.",
    ]


def test_the_command_follows_functions_and_opcodes(xref, checkout):
    (checkout / GENOBJECT).write_text(toy.C.replace("door_open", "gen_close"))
    status, output, _ = xref("drift", checkout, "--format", "json")
    found = {change["c_symbol"]: change for change in json.loads(output)}
    assert status == 1
    assert (found["gen_close"]["status"], found["gen_close"]["new"]) == ("changed", [5, 20])
    assert found["gen_close"]["revisit"][0].startswith("objects/generator.py:")
    assert (found["SEND"]["status"], found["door_dealloc"]["status"]) == ("gone", "new")


def test_an_op_that_stands_apart_from_its_opcode_is_followed(xref, checkout):
    (checkout / BYTECODES).write_text("    op(_CHECK_PEP_523, (--)) {\n        other();\n    }\n")
    found = {c["c_symbol"]: c for c in json.loads(xref("drift", checkout, "--format", "json")[1])}
    assert found["_CHECK_PEP_523"]["status"] == "changed"
    assert found["_CHECK_PEP_523"]["revisit"][0].startswith("vm/bytecodes.py:")


def test_no_drift_exits_with_0(xref, tmp_path, monkeypatch):
    monkeypatch.setattr("genmirror.xref.load_table", toy.table)
    (tmp_path / "Objects").mkdir()
    (tmp_path / GENOBJECT).write_text(toy.C, newline="\r\n")
    status, output, _ = xref("drift", tmp_path)
    assert status == 0 and "No drift" in output


@pytest.mark.parametrize("cut", range(0, len(toy.C), 23))
def test_c_that_is_cut_short_can_be_compared(cut):
    assert "door_open" in changes(toy.C[:cut] + "\n// the end")


def test_a_folder_that_is_no_checkout(xref, tmp_path):
    status, _, errors = xref("drift", tmp_path)
    assert status == 2 and "has no Objects/genobject.c" in errors
