import json
import pkgutil

import pytest

from internal.errors import UsageError
from internal.xref.lookup import look_up
from internal.xref.table import load_table


def found(query):
    return [match.entry.symbol.name for match in look_up(load_table(), query)]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("gen_close", ["gen_close"]),
        (" gen_close() ", ["gen_close"]),
        ("genobject.c:410", ["gen_close"]),
        ("410", ["gen_close"]),
        ("// CPython: Objects/genobject.c:L410 gen_close", ["gen_close"]),
        ("https://example.org/blob/v3.14.7/Objects/genobject.c#L410-L412", ["gen_close"]),
        ("bytecodes.c:1320", ["SEND"]),
        ("ceval.c:3570", ["_PyEval_GetANext"]),
        ("SEND", ["SEND"]),
        ("yield_value", ["YIELD_VALUE"]),
        ("FOR_ITER", ["FOR_ITER"]),
        ("GenSendEx", ["gen_send_ex2"]),
        ("vm.GenSendEx", ["gen_send_ex2"]),
        ("vm.eval_gen.GenSendEx", ["gen_send_ex2"]),
        ("throw_here", ["_gen_throw"]),
        ("objects.Generator.Finalize", ["_PyGen_Finalize", "gen_dealloc"]),
        ("vm.SetException", ["PyErr_Restore"]),
        ("objects.GeneratorExit", ["PyExc_GeneratorExit"]),
        ("ErrGeneratorExit", ["PyExc_GeneratorExit"]),
        ("(*Generator).Close", ["gen_close"]),
        ("Generator.Send", ["gen_send_ex2", "gen_send_ex"]),
        ("objects.GenCloseIter", ["gen_close_iter"]),
        ("coroSendMethod", ["gen_send"]),
        ("PyGen_Type", ["PyGen_Type"]),
    ],
)
def test_every_kind_of_query(query, expected):
    assert found(query) == expected


def test_every_name_of_every_entry_finds_it():
    for entry in load_table().entries:
        for name in {entry.symbol.name, entry.python, entry.go.documented, entry.go.actual}:
            assert name is None or entry.symbol.name in found(name)


def test_a_line_of_the_mirror_leads_to_its_c_lines():
    ((function, anchor),) = load_table().mirror.at("Objects/genobject.c", 437)
    (match,) = look_up(load_table(), f"close.py:{anchor.line}")
    assert (function.path, match.c_lines) == ("objects/close.py", (437, 438))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("gen_clsoe", "did you mean gen_close,"),
        ("GeneratorThorw", "did you mean GeneratorThrow"),
        ("aclose", "did you mean async_gen_aclose,"),
        ("zzz", "'genmirror xref --all' lists them"),
        ("", "no function or opcode is called ''"),
        ("genobject.c:0", "has lines 1 to 2421"),
        ("genobject.c:2422", "has lines 1 to 2421"),
        ("genobject.c:454", "outside any definition; the nearest is gen_close at 387"),
        ("listobject.c:10", "listobject.c is neither Objects/genobject.c"),
        ("close.py:1", "is not in a function that cites the C"),
        pytest.param("9" * 5000, "longer than 300 characters", id="long"),
    ],
)
def test_a_miss_says_why(query, expected):
    with pytest.raises(UsageError) as raised:
        look_up(load_table(), query)
    assert expected in str(raised.value)


@pytest.fixture
def everything(xref):
    status, output, _ = xref("--all", "--format", "json")
    assert status == 0
    return {entry["c_symbol"]: entry for entry in json.loads(output)}


def test_json_has_the_85_functions_and_11_opcodes(everything):
    assert len(everything) == 96
    assert everything["gen_send_ex2"].items() >= {
        ("c_file", "Objects/genobject.c"),
        ("c_start", 191),
        ("c_end", 288),
        ("python", "vm.GenSendEx"),
        ("reason", None),
        ("go_documented", "vm.GenSendEx"),
        ("go_actual", "(*Generator).Send"),
    }
    assert everything["is_resume"]["go_actual"] is None
    assert all(entry["go_note"] for entry in everything.values())


def test_each_entry_has_a_real_function_or_an_accepted_reason(everything):
    for entry in everything.values():
        if entry["python"] is None:
            assert entry["reason"].startswith(("memory management: ", "C API only: "))
        else:
            code = pkgutil.resolve_name(entry["python"]).__code__
            assert code.co_filename.endswith(entry["python_file"]) and entry["reason"] is None
            assert code.co_name == entry["python"].rpartition(".")[2]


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
    ],
)
def test_bad_usage_exits_with_2(xref, arguments):
    status, output, errors = xref(*arguments)
    assert (status, output) == (2, "") and errors
