import csv
import os
from pathlib import Path

import pytest

from internal import pin
from internal.cpython import index
from internal.cpython.index import BYTECODES, CEVAL, GENOBJECT, load_index
from internal.cpython.indexing.cparse import describe
from internal.cpython.lines import format_lines
from tests.tools.xref import toy

REAL_CHECKOUT = os.environ.get("GENMIRROR_CPYTHON")


def spans(file):
    return {s.name: (str(s.kind), s.start, s.line, s.end) for s in file.symbols.values()}


def test_the_index_is_of_the_pinned_files():
    files = load_index().files
    assert tuple(files) == index.FILES
    # A cache that the first release filled holds these three, and must go on serving.
    assert {path: files[path].sha256[:16] for path in (GENOBJECT, BYTECODES, CEVAL)} == {
        GENOBJECT: "9f130a9c1fac701a",
        BYTECODES: "7bf5ada874d6c824",
        CEVAL: "7b0206ef3aee2369",
    }
    assert len(load_index().files[GENOBJECT].fingerprints) == 2421
    assert len(load_index().functions) == 85


def test_the_logic_lines_are_the_listed_400():
    with Path(__file__).with_name("logic-lines.tsv").open() as file:
        listed = {int(row["line"]): row["c_symbol"] for row in csv.DictReader(file, delimiter="\t")}
    genobject = load_index().files[GENOBJECT]
    assert len(listed) == 400
    assert {line: genobject.symbol_at(line).name for line in genobject.logic_lines} == listed


def test_the_index_holds_names_and_numbers_but_no_code():
    text = index.INDEX_PATH.read_text()
    assert not set("();*=<>&!") & set(text)
    assert index.dumps(index.loads(text)) == text


def test_definitions_of_every_kind_are_found():
    assert spans(describe(GENOBJECT, toy.C)) == {
        "DOOR_CAST": ("macro", 2, 2, 3),
        "door_open": ("function", 5, 6, 20),
        "door_dealloc": ("function", 22, 23, 28),
        "door_doc": ("data", 30, 30, 31),
        "Door": ("type", 33, 33, 35),
        "door_methods": ("data", 37, 37, 39),
    }


def test_logic_lines_leave_out_comments_strings_and_memory_management():
    assert describe(GENOBJECT, toy.C).logic_lines == {9, 10, 11, 14, 16, 19}


def roles(source):
    statements = describe(GENOBJECT, source).statements
    return [(format_lines(statement.lines), str(statement.role)) for statement in statements]


def test_each_statement_has_its_role():
    source = """\
static PyObject *
door_new(PyObject *self)
{
    Door *model = (Door *)self;
    Door *door;
    assert(model != NULL);
    door = PyObject_GC_New(Door, &Door_Type);
    if (door == NULL) {
        return NULL;
    }
    else if (model->locked &&
             model->key == NULL)
        Py_CLEAR(model->handle);
    Py_INCREF(model);
    _PyObject_GC_TRACK(door);
    DEAD(self);
#if defined(Py_DEBUG) || !NDEBUG
    log(door);
#elif ENABLE_SPECIALIZATION && !defined(Py_GIL_DISABLED)
    quicken(door);
#else
    lock(door);
#endif
    if (model == NULL) {
        return NULL; /* Py_DECREF(door); */
    }
    return door;
}
"""
    assert roles(source) == [
        *[("4", "cast"), ("5", "declaration"), ("6", "assert"), ("7", "action")],
        *[("8", "allocation failure"), ("9", "allocation failure")],
        *[("11-12", "branch"), ("13", "action"), ("14", "reference count")],
        *[("15", "allocator call"), ("16", "stack pointer")],
        *[("18", "other build"), ("20", "action"), ("22", "other build")],
        *[("24", "branch"), ("25", "action"), ("27", "action")],
    ]


def test_fields_values_and_rows_are_members():
    source = """\
typedef enum { SHUT,
    OPEN } State;
struct door {
    PyObject_HEAD
    State state;
};
PyTypeObject Door_Type = {
    PyVarObject_HEAD_INIT(&PyType_Type, 0)
    "door",
    0,
    .tp_finalize = door_finalize,
};
"""
    assert roles(source) == [
        *[("1", "member"), ("2", "member"), ("5", "member")],
        *[("9", "member"), ("10", "empty slot"), ("11", "member")],
    ]


def test_every_logic_line_is_in_a_statement_that_needs_an_anchor():
    genobject = load_index().files[GENOBJECT]
    needed = {line for s in genobject.statements if s.role.needs_anchor for line in s.lines}
    assert genobject.logic_lines <= needed


def test_an_opcodes_extent_is_its_ops_in_running_order():
    bytecodes = load_index().files[BYTECODES]
    starts = [lines.start for lines in bytecodes.extent(bytecodes.symbols["FOR_ITER_GEN"])]
    ops = ("_CHECK_PEP_523", "_FOR_ITER_GEN_FRAME", "_PUSH_FRAME")
    assert starts == [bytecodes.symbols[op].start for op in ops]


def test_mentions_are_names_and_not_prose():
    mentions = describe(GENOBJECT, toy.C).mentions
    assert (mentions["jammed"], mentions["locked"]) == ([11, 18], [9, 34])
    assert mentions["door_state"] == []
    assert not {"later", "were", "return"} & mentions.keys()


def test_an_opcode_spans_the_ops_that_hold_its_code():
    source = """\
    pure inst(PLAIN, (a -- b)) {
        if (a) {
        }
    }
    op(_FIRST, (--)) {
    }
    tier1 op(_SECOND, (--)) {
    }
    macro(COMPOSED) =
        _FIRST +
        _SECOND;
    op(_OWN, (--)) {
    }
    macro(OWN) = _FIRST + _OWN;
"""
    file = describe(BYTECODES, source)
    assert {name: span[1:] for name, span in spans(file).items() if span[0] == "opcode"} == {
        "PLAIN": (1, 1, 4),
        "COMPOSED": (5, 9, 11),
        "OWN": (12, 12, 13),
    }
    assert file.symbol_at(5).name == "COMPOSED"


def test_a_fingerprint_ignores_spacing_only():
    assert index.fingerprint("\tx  = 1;") == index.fingerprint("x = 1; ")
    assert index.fingerprint("x = 1;") != index.fingerprint("x = 2;")


def test_regenerating_refuses_other_c_until_the_pin_is_moved(xref, checkout, tmp_path, monkeypatch):
    (checkout / GENOBJECT).write_text(toy.C)
    output = tmp_path / "new.json"
    status, _, errors = xref("index", checkout, "-o", output)
    assert status == 2 and "first change VERSION" in errors and not output.exists()

    monkeypatch.setattr(pin, "VERSION", "3.15.0")
    assert xref("index", checkout, "-o", output)[0] == 0
    written = index.loads(output.read_text())
    assert written.version == "3.15.0"
    assert [function.name for function in written.functions] == ["door_open", "door_dealloc"]


def test_regenerating_needs_every_file(xref, checkout, tmp_path):
    (checkout / CEVAL).unlink()
    status, _, errors = xref("index", checkout, "-o", tmp_path / "new.json")
    assert status == 2 and "has no Python/ceval.c" in errors


@pytest.mark.skipif(not REAL_CHECKOUT, reason="GENMIRROR_CPYTHON names no checkout")
def test_the_real_c_gives_the_committed_index(xref, tmp_path):
    assert xref("index", REAL_CHECKOUT, "-o", tmp_path / "new.json")[0] == 0
    assert (tmp_path / "new.json").read_text() == index.INDEX_PATH.read_text()
    assert xref("drift", REAL_CHECKOUT)[0] == 0
