import csv
from pathlib import Path

import pytest

from internal.audit.verdicts import judge
from internal.gotree.source import read_go
from internal.xref.index import GENOBJECT, load_index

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
    c = load_index().files[GENOBJECT]
    go = read_go(Path("a.go"), "a.go", source.encode(), load_index())
    return [judge(citation, c) for citation in go.citations if citation.c_file == GENOBJECT]


def cited(text):
    return findings(f"package p\n\n// CPython: {text}\nfunc f() {{}}\n")


def test_each_of_gopys_citations_gets_the_verdict_and_span_in_the_table():
    for text, row in GOPY.items():
        (finding,) = cited(text)
        assert finding.citation.text == text
        assert finding.verdict == VERDICTS.get(row["verdict"], row["verdict"]), text
        spans = [f"{symbol.start}-{symbol.end}" for symbol in finding.named]
        assert [*spans, "-"][0] == row["span"], text


def test_69_of_gopys_150_are_wrong():
    assert (sum(cited(text)[0].verdict.is_wrong for text in GOPY), len(GOPY)) == (69, 150)


@pytest.mark.parametrize(
    ("tail", "verdict", "fix"),
    [
        (":386 gen_close", "inside", None),
        (":453 gen_close", "inside", None),
        (":385 gen_close", "outside", 387),
        (":454 gen_close", "outside", 387),
        (":99999 gen_close", "outside", 387),
        (":131 gen_close.", "outside", 387),
        (":131 gen_close(), in its finished branch", "outside", 387),
        (":131 gen_close (the FRAME_CREATED case)", "outside", 387),
        (":131 gen_close, and then some", "outside", 387),
        (":131 gen_close's fast path", "outside", 387),
        (":131\tgen_close — é", "outside", 387),
        (":131: gen_close", "outside", 387),
        (":131 (gen_close)", "outside", 387),
        (":131 `gen_close`", "outside", 387),
        (":131 gen_close / Python/ceval.c:10 other_name", "outside", 387),
        (":131 gen_close -> PyErr_Elsewhere", "outside", 387),
        (":391-394 gen_close", "inside", None),
        (":391-470 gen_close", "outside", None),
        (":L131-L140 gen_close", "outside", None),
        (":713 gen_get_name / gen_set_name", "inside", None),
        (":713 gen_get_name/gen_set_name", "inside", None),
        (":131 gen_get_name / gen_set_name", "outside", None),
        (":706 gen_get_name / gen_put_name", "unknown-symbol", None),
        (":322 gen_send -> gen_send_ex2", "inside", None),
        (":192 gen_send → gen_send_ex2", "inside", None),
        (":131 gen_send -> gen_send_ex2", "outside", None),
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
    (finding,) = cited(f"Objects/genobject.c{tail}")
    assert (finding.verdict, finding.fix) == (verdict, fix)


@pytest.mark.parametrize(
    "between",
    [", Objects/genobject.c", "; CPython: Objects/genobject.c", " / genobject.c", " and ", ", "],
)
def test_two_on_a_line(between):
    first, second = cited(f"Objects/genobject.c:387 gen_close{between}:1 _gen_throw")
    assert (first.verdict, first.citation.symbols) == ("inside", ("gen_close",))
    assert (second.verdict, second.fix) == ("outside", 466)


@pytest.mark.parametrize(
    "text", ["Python/ceval.c:1 gen_close", "pycore_genobject.c:1 gen_close", "genobject.cc:1 x_y"]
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
    found = [(finding.citation.line, *finding.citation.c_lines) for finding in findings(source)]
    assert found == [(6, 3), (8, 4), (9, 5)]


@pytest.mark.parametrize(
    ("tail", "expected"),
    [
        (":387 gen_clsoe", "gen_close"),
        (" gen_name", "gen_get_name"),
        (":1 coro_new", "PyCoro_New"),
        (":410 zzz_qqq", "gen_close"),
    ],
)
def test_an_unknown_symbol_gets_the_nearest_name(tail, expected):
    (finding,) = cited(f"Objects/genobject.c{tail}")
    assert f"did you mean {expected} " in finding.message and finding.fix is None
