import json
import re
from itertools import chain

import pytest

from internal.mirror.table import load_table
from internal.xref.columns import Column
from internal.xref.sources import Sources
from internal.xref.views.align import align
from tests.tools.xref import ports, toy


def layout(table):
    sections = align(Sources(table), table.entries[0])
    return [[(r.get(Column.C), r.get(Column.PYTHON)) for r in section.rows] for section in sections]


def test_rows_are_level_on_anchors_else_and_labels():
    main, label = layout(toy.table())
    assert main == [
        *[(5, 1), (6, 2), (7, 3), (8, None), (9, 4), (10, 5), (11, None), (12, None)],
        *[(13, 6), (14, 7), (15, None), (16, 8), (17, None)],
    ]
    assert label == [(None, 11), (18, 12), (19, 13), (20, None)]


def test_a_part_from_the_middle_repeats_its_lines():
    part = "# CPython: Objects/genobject.c:9 door_open\ndef refuse():\n    return  # C:10-11\n"
    main, middle, label = layout(toy.table(toy.MIRROR + part))
    assert [c for c, _ in main + label if c] == list(range(5, 21))
    assert middle == [(None, 23), (9, 24), (10, 25), (11, None)]


def test_no_line_of_the_real_mirror_is_lost_or_misplaced():
    sources = Sources(load_table())
    for entry in sources.table.entries:
        sections = align(sources, entry)
        c_lines = {row.get(Column.C) for section in sections for row in section.rows} - {None}
        assert c_lines == set(chain.from_iterable(sources.table.extent(entry.symbol)))
        for section in sections:
            for column, code in section.code.items():
                beside = {row[column]: row.get(Column.C) for row in section.rows if column in row}
                assert list(beside) == list(code.text)
                # The Go has one struct for three, so its last fields are out of the C's order.
                taken = set(range(68, 72) if code.name == "objects.GenObject" else ())
                for anchor in code.anchors:
                    if taken.isdisjoint(anchor.c_lines):
                        assert beside[anchor.line] == anchor.c_lines[0], (code.path, anchor)
                    taken.update(anchor.c_lines)


def test_without_the_c_the_names_and_the_mirror_are_shown(xref):
    status, output, _ = xref("gen_close")
    assert status == 0
    for expected in (
        "Objects/genobject.c:386-453",
        "https://github.com/python/cpython/blob/v3.14.7/Objects/genobject.c#L386-L453",
        "objects.GeneratorClose  objects/generator.py:",
        "(*Generator).Close  objects/generator.go",
        "Proof    Proved equal to the C, but for a deliberate departure.",
        "departure  When a lambda",
        "def GeneratorClose(",
        "objects.GeneratorClose  objects/generator.go:",
        "func GeneratorClose(",
        "genmirror xref fetch",
    ):
        assert expected in output
    assert "\x1b" not in output


def test_a_wide_terminal_has_all_three_in_one_row(xref, checkout):
    _, output, _ = xref("genobject.c:391", "--cpython", checkout, "--width", 400)
    level = r"^> 391 c_line_391\(\); +│> +\d+ +if gen.* # C:391 +│> +\d+ +if gen.* // C:391$"
    assert re.search(level, output, re.MULTILINE)
    assert output.count("\n>") == 1 and "xref fetch" not in output


def test_a_narrow_terminal_stacks_them(xref, checkout, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    _, output, _ = xref("gen_close", "--cpython", checkout)
    assert "│" not in output
    assert (
        output.index("c_line_453") < output.index("def GeneratorClose") < output.index("func Gen")
    )


def test_the_column_that_does_not_fit_follows_and_the_reader_may_choose(xref, checkout):
    _, output, _ = xref("gen_close", "--cpython", checkout, "--width", 120)
    assert re.search(r"c_line_391.*│.*if gen", output) and "--columns" in output
    assert output.index("c_line_453") < output.index("func GeneratorClose")
    _, output, _ = xref("gen_close", "--cpython", checkout, "--width", 120, "--columns", "go,c")
    assert re.search(r"if gen.*│.*c_line_391", output) and "def " not in output


def test_a_port_is_level_by_its_anchors(xref, checkout, tmp_path):
    port = ports.write_port(tmp_path)
    _, output, _ = xref("gen_close", "--cpython", checkout, "--port", port, "--width", 300)
    assert re.search(r"c_line_387.*│.*def GeneratorClose.*│.*func \(g \*Gen\) Shut", output)
    assert re.search(r"c_line_425.*│.*GeneratorExit.*│.*g.raise\(exit\)", output)
    assert f"(*Coro).Shut  {port.as_posix()}/objects/close.go:16" in output
    assert "\x1b" not in output and "[bold]日本語" in output and "copyOfShut" not in output
    assert re.search(r"│> +8 +g.ready", xref("391", "--port", port)[1])
    assert "cites it" in xref("gen_send", "--port", port)[1]


@pytest.mark.parametrize("query", ["(*Coro).Shut", "objects.Coro.Shut", "objects/close.go:17"])
def test_a_ports_own_names_and_lines_are_found(xref, tmp_path, query):
    port = ports.write_port(tmp_path)
    assert "copyOfShut" in xref(query, "--port", port)[1]
    (entry,) = json.loads(xref(query, "--port", port, "--format", "json")[1])
    assert [(go["name"], go["line"]) for go in entry["port"]] == [
        ("(*Gen).Shut", 6),
        ("(*Coro).Shut", 16),
    ]


@pytest.mark.parametrize("width", [20, 99, 100, 150])
def test_long_lines_are_folded_and_never_cut(xref, checkout, width):
    def code(columns):
        output = xref("_gen_throw", "--cpython", checkout, "--width", columns)[1]
        return output.partition("\n\n")[2].partition("\nA width of")[0]

    narrow = code(width)
    assert max(map(len, narrow.splitlines())) <= width
    assert sorted(re.sub(r"[\s│]", "", narrow)) == sorted(re.sub(r"[\s│]", "", code(400)))


def test_a_terminal_gets_colour(xref, monkeypatch):
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert re.search(r"\x1b\[\d+mdef\x1b", xref("gen_send")[1])


def test_a_function_with_no_mirror_shows_its_reason_and_its_c(xref, checkout):
    _, output, _ = xref("PyGen_GetCode", "--cpython", checkout)
    assert "none  C API only: " in output and "c_line_58" in output


def test_many_matches_are_listed(xref):
    assert len(xref("--all")[1].splitlines()) == 1 + len(load_table().entries)
    assert "def " not in xref("tp_finalize")[1]
