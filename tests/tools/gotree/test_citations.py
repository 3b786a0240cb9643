import csv
from pathlib import Path

import pytest

from internal.cpython.index import load_index
from internal.gotree.source import read_go
from internal.gotree.verdicts import judge, named_in

# gopy's citations, model-transcribed, each with its verdict against the pinned C.
with Path(__file__).with_name("gopy-citations.tsv").open() as table:
    GOPY = {row["citation"]: row for row in csv.DictReader(table, delimiter="\t")}

VERDICTS = {
    "function-inside": "inside",
    "data-inside": "inside",
    "function-outside": "outside",
    "function-outside-near": "outside",
    "data-outside": "outside",
    "data-outside-near": "outside",
    "nonexistent": "unknown-symbol",
    "mentioned-not-defined": "mentioned",
}


def findings(source):
    """Each citation with its judgement."""
    go = read_go(Path("a.go"), "a.go", source.encode(), load_index())
    return [(citation, judge(citation, go)) for citation in go.citations]


def cited(text):
    return findings(f"package p\n\n// CPython: {text}\nfunc f() {{}}\n")


def judged(text):
    ((_, judgement),) = cited(text)
    return judgement


def test_each_of_gopys_citations_gets_the_verdict_and_span_in_the_table():
    for text, row in GOPY.items():
        ((citation, judgement),) = cited(text)
        assert citation.text == text
        assert judgement.verdict == VERDICTS.get(row["verdict"], row["verdict"]), text
        spans = [f"{symbol.start}-{symbol.end}" for symbol in named_in(citation)]
        assert [*spans, "-"][0] == row["span"], text


def test_69_of_gopys_150_are_wrong():
    assert (sum(judged(text).verdict.is_wrong for text in GOPY), len(GOPY)) == (69, 150)


@pytest.mark.parametrize(
    ("tail", "verdict", "fix"),
    [
        (":386 gen_close", "inside", None),
        (":453 gen_close", "inside", None),
        (":385 gen_close", "outside", 387),
        (":454 gen_close", "outside", 387),
        (":99999 gen_close", "outside", 387),
        (":9 gen_close.", "outside", 387),
        (":9 gen_close(), in its finished branch", "outside", 387),
        (":9 gen_close (the first case)", "outside", 387),
        (":9 gen_close, and then some", "outside", 387),
        (":9 gen_close's fast path", "outside", 387),
        (":9\tgen_close — é", "outside", 387),
        (":9: gen_close", "outside", 387),
        (":9 (gen_close)", "outside", 387),
        (":9 `gen_close`", "outside", 387),
        (":9 gen_close / Python/gc.c:10 other_name", "outside", 387),
        (":9 gen_close -> PyErr_Elsewhere", "outside", 387),
        (":391-394 gen_close", "inside", None),
        (":391-470 gen_close", "outside", None),
        (":L9-L12 gen_close", "outside", None),
        (":713 gen_get_name / gen_set_name", "inside", None),
        (":713 gen_get_name/gen_set_name", "inside", None),
        (":9 gen_get_name / gen_set_name", "outside", None),
        (":706 gen_get_name / gen_put_name", "unknown-symbol", None),
        (":322 gen_send -> gen_send_ex2", "inside", None),
        (":192 gen_send → gen_send_ex2", "inside", None),
        (":9 gen_send -> gen_send_ex2", "outside", None),
        (":322 gen_send -> gen_send_ex3", "unknown-symbol", None),
        (":557 normalizes the exception", "line-only", None),
        (":557 (normalization)", "line-only", None),
        (":557.", "line-only", None),
        (":557 frobnicate", "unknown-symbol", None),
        (":888 tp_iternext", "mentioned", None),
        (":0", "no-such-line", None),
        (":2422", "no-such-line", None),
        (":2422 gi_running", "no-such-line", None),
        (" for the details", "file-only", None),
        (".", "file-only", None),
        (", Include/pycore_frame.h", "file-only", None),
    ],
)
def test_spellings(tail, verdict, fix):
    judgement = judged(f"Objects/genobject.c{tail}")
    assert (judgement.verdict, judgement.fix) == (verdict, fix)


@pytest.mark.parametrize(
    ("text", "verdict", "fix"),
    [
        ("Python/bytecodes.c:1297 _SEND", "inside", None),
        ("Python/bytecodes.c:1297 SEND", "inside", None),
        ("bytecodes.c:9 YIELD_VALUE", "outside", 1370),
        ("Python/bytecodes.c:1442 END_ASYNC_FOR (DECREF_INPUTS)", "inside", None),
        ("Python/ceval.c:3499 _PyEval_FormatAwaitableError", "outside", 3502),
        ("Python/ceval.c:1953 _PyFrame_ClearExceptCode", "mentioned", None),
        ("Python/ceval.c:1965 clear_gen_frame", "call-site", None),
        ("Python/bytecodes.c:1300 _SEDN", "unknown-symbol", None),
        ("Python/ceval.c:9 no_such_thing", "unchecked", None),
        ("Python/ceval.c:99999 no_such_thing", "no-such-line", None),
        ("Python/bltinmodule.c:9 builtin_anext", "outside", 1874),
        ("cpython/Python/frame.c:99999", "no-such-line", None),
        ("Include/cpython/genobject.h PyGenObject", "no-line", None),
    ],
)
def test_every_pinned_file_is_checked(text, verdict, fix):
    judgement = judged(text)
    assert (judgement.verdict, judgement.fix) == (verdict, fix)


@pytest.mark.parametrize(
    ("tail", "verdict", "fix"),
    [
        (":129 gen_close", "call-site", None),
        (":341 gen_close", "call-site", None),
        (":128-130 gen_close", "call-site", None),
        (":847 gen_close", "call-site", None),  # its row in gen_methods
        (":9-2000 gen_close", "outside", None),
        (":131 gen_close", "outside", None),  # it may mean the call, two lines up
        (":90 gen_close", "outside", 387),
    ],
)
def test_a_call_site(tail, verdict, fix):
    judgement = judged(f"Objects/genobject.c{tail}")
    assert (judgement.verdict, judgement.fix) == (verdict, fix)


@pytest.mark.parametrize(
    ("tail", "verdict", "fix"),
    [
        (":129 gen_close", "call-site", None),
        (":131 gen_close + PyErr_FormatUnraisable", "call-site", None),
        (":90 gen_close", "outside", None),
        (":90 gen_close (PyErr_Occurred)", "outside", None),  # both functions have it
        (":90 gen_close (FRAME_EXECUTING)", "outside", 404),
        (":9 gen_close", "outside", 387),
    ],
)
def test_a_call_site_within_the_port_of_its_caller(tail, verdict, fix):
    _, (_, judgement) = findings(f"""package p
// CPython: Objects/genobject.c:87 _PyGen_Finalize
func finalize() {{
	// CPython: Objects/genobject.c{tail}
	close()
}}""")
    assert (judgement.verdict, judgement.fix) == (verdict, fix)


@pytest.mark.parametrize(
    ("tail", "verdict", "fix"),
    [
        (":412 gen_close_iter (PyObject_GetOptionalAttr)", "outside", 347),
        (":412 gen_close_iter\n//   (PyObject_GetOptionalAttr)", "outside", 347),
        (":412 gen_close_iter PyObject_GetOptionalAttr lookup", "outside", 347),
        (":412 gen_close_iter (Not_There)", "outside", 336),
        (":9 gen_close (FRAME_COMPLETED)", "outside", None),  # two lines have it
        (":421 gen_close (FRAME_EXECUTING)", "hint-elsewhere", 404),
        (":421 gen_close (gen->gi_frame_state = FRAME_EXECUTING)", "hint-elsewhere", 404),
        (":421 gen_close (undoes FRAME_EXECUTING)", "hint-elsewhere", None),
        (":450 gen_close (FRAME_COMPLETED)", "hint-elsewhere", None),
        (":420-422 gen_close (FRAME_EXECUTING)", "hint-elsewhere", None),
        (":404 gen_close (FRAME_EXECUTING)", "inside", None),
        (":402 gen_close (FRAME_EXECUTING)", "inside", None),
        (":387 gen_close (FRAME_EXECUTING)", "inside", None),
        (":424 gen_close (after gen_close_iter)", "inside", None),
        (":450 gen_close (the err test)", "inside", None),
    ],
)
def test_a_hint(tail, verdict, fix):
    judgement = judged(f"Objects/genobject.c{tail}")
    assert (judgement.verdict, judgement.fix) == (verdict, fix)


@pytest.mark.parametrize(
    "between",
    [
        ", Objects/genobject.c",
        "; CPython: Objects/genobject.c",
        " / genobject.c",
        " and ",
        " (x), ",
    ],
)
def test_two_on_a_line(between):
    first, second = cited(f"Objects/genobject.c:387 gen_close{between}:1 _gen_throw")
    assert (first[0].names, first[1].verdict) == (("gen_close",), "inside")
    assert (second[1].verdict, second[1].fix) == ("outside", 466)


@pytest.mark.parametrize(
    "text",
    [
        "Python/gc.c:1 gen_close, :2 gen_send",
        "Modules/frame.c:1 gen_close",
        "pycore_genobject.c:1 gen_close",
        "genobject.cc:1 x_y",
        "Include/cpython/object.h:1 x_y",
    ],
)
def test_other_files_are_not_ours_to_judge(text):
    assert cited(text) == []


def test_only_comments_are_read():
    source = """package p
var a = "// CPython: Objects/genobject.c:1 gen_close"
var b = `
// CPython: Objects/genobject.c:2 gen_close
`
var c = '"' // CPython: Objects/genobject.c:3 gen_close
/* A block.
 * CPython: Objects/genobject.c:4 gen_close */
func broken( { // CPython: Objects/genobject.c:5 gen_close
"""
    found = [(citation.line, *citation.c_lines) for citation, _ in findings(source)]
    assert found == [(6, 3), (8, 4), (9, 5)]


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (":387 gen_clsoe", "did you mean gen_close (line 387)?"),
        (" gen_name", "did you mean gen_get_name (line 706)?"),
        (":1 coro_new", "did you mean PyCoro_New (line 1403)?"),
        (":410 zzz_qqq", "line 410 is in gen_close"),
        (":410 take_ownership", "it is at Python/frame.c:48"),
    ],
)
def test_an_unknown_symbol_gets_a_suggestion(tail, expected):
    judgement = judged(f"Objects/genobject.c{tail}")
    assert judgement.message.endswith(f"genobject.c; {expected}") and judgement.fix is None


def test_every_definition_in_the_index_can_be_cited_as_xref_spells_it():
    symbols = [symbol for c in load_index().files.values() for symbol in c.symbols.values()]
    found = findings("".join(f"// CPython: {s.file}:{s.line} {s.name}\n" for s in symbols))
    assert [(citation.subjects, judgement.verdict) for citation, judgement in found] == [
        ([symbol], "inside") for symbol in symbols
    ]


@pytest.mark.parametrize("subject", ["gen_close", "_gen_throw (PyErr_Restore)"])
def test_from_any_line_a_fix_gives_a_right_citation(subject):
    found = findings("".join(f"// genobject.c:{line} {subject}\n" for line in range(1, 700)))
    (fix,) = {judgement.fix for _, judgement in found} - {None}
    assert judged(f"genobject.c:{fix} {subject}").verdict == "inside"
