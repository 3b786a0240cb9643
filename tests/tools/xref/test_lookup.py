import json
import pkgutil
from pathlib import Path

import pytest

from internal.errors import UsageError
from internal.gotree.port import read_port
from internal.mirror.table import load_table
from internal.xref.columns import Column
from internal.xref.lookup import look_up
from internal.xref.sources import Sources
from internal.xref.terms import Rank, terms
from tests.tools.xref import ports, queries

SOURCES = Sources(load_table())
# The site has no card for these, and leads to where they are used.
OUTSIDE = {
    "FOR_ITER": ["FOR_ITER"],
    "PyErr_ExceptionMatches": ["PyErr_ExceptionMatches"],
    "vm.SetException": ["PyErr_Restore"],
    "objects.GeneratorExit": ["PyExc_GeneratorExit"],
    "ErrGeneratorExit": ["PyExc_GeneratorExit"],
}


@pytest.mark.parametrize(("query", "expected"), (queries.NAMES | OUTSIDE).items())
def test_every_kind_of_name(query, expected):
    assert [match.entry.symbol.name for match in look_up(SOURCES, query)] == expected


@pytest.mark.parametrize(("query", "expected"), queries.PLACES.items())
def test_every_kind_of_place(query, expected):
    (match,) = look_up(SOURCES, query)
    assert (match.entry.symbol.name, list(match.c_lines)) == expected


def test_every_entry_answers_to_its_name_in_each_language():
    for entry in SOURCES.table.entries:
        known = {term.text for term in terms(SOURCES, entry) if term.rank is Rank.NAME}
        go = [code.name for code in SOURCES.code(entry, Column.GO)]
        assert len(go) == len(entry.mirrors)
        assert {entry.symbol.name, entry.python, entry.go.actual, *go} - {None} <= known


@pytest.mark.parametrize(
    ("query", "line"), [("gi_frame_state", 73), ("FRAME_CREATED", 47), ("gi_yieldfrom", 817)]
)
def test_a_member_is_marked(query, line):
    (match,) = look_up(SOURCES, query)
    assert match.c_lines[0] == line


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("gen_clsoe", "did you mean gen_close,"),
        ("GeneratorThorw", "did you mean GeneratorThrow"),
        ("async_aclose", "did you mean async_gen_aclose,"),
        ("zzz", "'genmirror xref --all' lists them"),
        ("", "nothing in the mirror is called ''"),
        ("genobject.c:0", "has lines 1 to 2421"),
        ("genobject.c:2422", "has lines 1 to 2421"),
        ("genobject.c:454", "outside any definition; the nearest is gen_close at 387"),
        ("listobject.c:10", "listobject.c is neither pinned C nor"),
        ("generator.py:1", "is not in a definition that cites the C"),
        ("mine.go:1", "add --port DIR"),
        ("ASEND_REUSED_MSG", "mirrors no C and is ours"),
        pytest.param("9" * 5000, "longer than 300 characters", id="long"),
    ],
)
def test_a_miss_says_why(query, expected):
    with pytest.raises(UsageError) as raised:
        look_up(SOURCES, query)
    assert expected in str(raised.value)


@pytest.fixture
def everything(xref):
    status, output, _ = xref("--all", "--format", "json")
    assert status == 0
    return {entry["c_symbol"]: entry for entry in json.loads(output)}


def test_json_has_the_whole_perimeter(everything):
    assert {symbol.name for symbol in SOURCES.table.index.functions} <= everything.keys()
    assert {"SEND_GEN", "exit_unwind", "_PyGenObject", "builtin_anext_impl"} <= everything.keys()
    assert everything["gen_send_ex2"].items() >= {
        ("c_file", "Objects/genobject.c"),
        ("c_start", 191),
        ("c_end", 288),
        ("python", "vm.GenSendEx"),
        ("reason", None),
        ("go_mirror", "vm.GenSendEx"),
        ("go_mirror_file", "vm/eval_gen.go"),
        ("go_documented", "vm.GenSendEx"),
        ("go_actual", "(*Generator).Send"),
    }
    assert everything["is_resume"]["go_actual"] is None


def test_each_entry_has_a_real_definition_or_an_accepted_reason(everything):
    grounds = ("C API only: ", "empty: ", "stays the host's: ")
    for entry in everything.values():
        if entry["python"] is None:
            assert entry["reason"].startswith(grounds)
        else:
            assert pkgutil.resolve_name(entry["python"]) is not None and entry["reason"] is None


def test_a_query_in_json_is_an_array_too(xref):
    _, output, _ = xref("Generator.Send", "--format", "json")
    assert [entry["c_symbol"] for entry in json.loads(output)] == ["gen_send_ex2", "gen_send_ex"]


@pytest.mark.parametrize(
    "arguments",
    [
        [],
        ["gen_close", "--all"],
        ["--all", "--format", "html"],
        ["gen_close", "-o", "site"],
        ["gen_close", "--width", "0"],
        ["--width", "80", "check"],
        ["no_such_name"],
        ["gen_close", "--columns", "c,rust"],
        ["gen_close", "--columns", "port"],
        ["gen_close", "--columns", "c", "--format", "json"],
        ["gen_close", "--port", "no such folder"],
    ],
)
def test_bad_usage_exits_with_2(xref, arguments):
    status, output, errors = xref(*arguments)
    assert (status, output) == (2, "") and errors


def test_a_pasted_path_means_the_port_however_its_folder_was_named(tmp_path, monkeypatch):
    root = ports.write_port(tmp_path)
    (file,) = (root / "objects").iterdir()
    file = file.rename(file.with_name("generator.go"))  # The translation has this file too.
    monkeypatch.chdir(file.parent)
    sources = Sources(SOURCES.table, read_port(Path(".."), SOURCES.table.index))
    for pasted in f"{file}:7:2: undefined", "./generator.go:7":
        (match,) = look_up(sources, pasted)
        assert (match.code.column, match.c_lines) == (Column.PORT, (391,))
