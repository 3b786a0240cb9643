import re

import pytest

from internal.xref.table import load_table
from internal.xref.views.align import align
from tests.xref import toy


def layout(table):
    sections = align(table, table.entries[0])
    return [[(row.c, row.python) for row in section.rows] for section in sections]


def test_rows_are_level_on_anchors_else_and_labels():
    main, label = layout(toy.table())
    assert main == [
        *[(5, 1), (6, 2), (7, 3), (8, None), (9, 4), (10, 5), (11, None), (12, None)],
        *[(13, 6), (14, 7), (15, None), (16, 8), (17, None)],
    ]
    assert label == [(None, 11), (18, 12), (19, 13), (20, None)]


def test_a_part_from_the_middle_repeats_its_lines():
    part = "# CPython: Objects/genobject.c:9 door_open\ndef refuse():\n    pass  # C:10-11\n"
    main, middle, label = layout(toy.table(toy.MIRROR + part))
    assert [c for c, _ in main + label if c] == list(range(5, 21))
    assert middle == [(None, 14), (9, 15), (10, 16), (11, None)]


def test_no_line_of_the_real_mirror_is_lost_or_misplaced():
    table = load_table()
    for entry in table.entries + table.supporting:
        sections = align(table, entry)
        assert {row.c for s in sections for row in s.rows} - {None} == set(entry.symbol.lines)
        for section in sections:
            if function := section.function:
                beside = {row.python: row.c for row in section.rows if row.python}
                assert list(beside) == list(range(function.start, function.end + 1))
                firsts = {min(anchor.c_lines): anchor for anchor in reversed(function.anchors)}
                assert all(beside[anchor.line] == c for c, anchor in firsts.items())


def test_without_the_c_the_names_and_the_mirror_are_shown(xref):
    status, output, _ = xref("gen_close")
    assert status == 0
    for expected in (
        "Objects/genobject.c:386-453",
        "https://github.com/python/cpython/blob/v3.14.7/Objects/genobject.c#L386-L453",
        "objects.GeneratorClose  objects/close.py:",
        "(*Generator).Close  objects/generator.go",
        "def GeneratorClose(",
        "genmirror xref fetch",
    ):
        assert expected in output
    assert "\x1b" not in output


def test_a_wide_terminal_has_both_in_one_row(xref, checkout):
    _, output, _ = xref("genobject.c:391", "--cpython", checkout)
    assert re.search(r"^> 391 c_line_391\(\); +│> +\d+ +if gen.* # C:391$", output, re.MULTILINE)
    assert output.count("\n>") == 1 and "xref fetch" not in output


def test_a_narrow_terminal_stacks_them(xref, checkout, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    _, output, _ = xref("gen_close", "--cpython", checkout)
    assert "│" not in output
    assert output.index("c_line_453") < output.index("def GeneratorClose")


@pytest.mark.parametrize("width", [20, 60, 119, 120])
def test_long_lines_are_folded_and_never_cut(xref, checkout, width):
    def code(columns):
        return xref("_gen_throw", "--cpython", checkout, "--width", columns)[1].partition("\n\n")[2]

    narrow = code(width)
    assert max(map(len, narrow.splitlines())) <= width
    assert sorted(re.sub(r"[\s│]", "", narrow)) == sorted(re.sub(r"[\s│]", "", code(400)))


def test_a_terminal_gets_colour(xref, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert re.search(r"\x1b\[\d+mdef\x1b", xref("gen_send")[1])


def test_a_function_with_no_mirror_shows_its_reason_and_its_c(xref, checkout):
    _, output, _ = xref("gen_traverse", "--cpython", checkout)
    assert "none  memory management: " in output and "c_line_84" in output


def test_many_matches_are_listed(xref):
    assert len(xref("--all")[1].splitlines()) == 1 + 96
    assert "def " not in xref("init")[1]
