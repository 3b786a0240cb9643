import pytest

from internal.cpython.index import BYTECODES, GENOBJECT, load_index
from internal.errors import UsageError
from internal.gotree.option import load_port

GENERATOR = """package objects

// CPython: Objects/genobject.c:449 gen_close (_PyGen_FetchStopIterationValue)
type closeResult struct{}

// finish marks the end.
//
// CPython: Objects/genobject.c:394 gen_close (FRAME_COMPLETED)
func (g Generator) finish() {}

// Close is gen.close().
//
// CPython: Objects/genobject.c:L9999 gen_close
//
//nolint:all
func (g *Generator) Close() error {
	if g.created { // C:391
		g.finish() // C:392-393, 394  why
	}
	// CPython: Python/bytecodes.c:1 SEND
	if g.delegate != nil { // C:396
		g.delegate.Close()
	}
	return nil
}

func throwMethod() {
	check()
	// CPython: Objects/genobject.c:599 gen_throw. The old form.
	warn()
}

func init() {
	// CPython: Objects/genobject.c:706 gen_get_name / gen_set_name
	describe("__name__",
		get, set)
	other()
}

func step(op int) {
	switch op {
	case endSend:
		// CPython: Python/bytecodes.c END_SEND
		pop()
		push()
	// CPython: Python/bytecodes.c GET_AITER
	case getAiter:
		aiter()
	}
}

var (
	// CPython: Objects/genobject.c:862 PyGen_Type
	GeneratorType *Type
)
"""


@pytest.fixture(params=["\n", "\r\n"])
def port(tmp_path, monkeypatch, request):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "gopy").mkdir()
    (tmp_path / "gopy/generator.go").write_text(GENERATOR, "utf-8-sig", newline=request.param)
    test = "package objects\n// CPython: Objects/genobject.c:387 gen_close\nfunc genClose() {}\n"
    (tmp_path / "gopy/a_test.go").write_text(test)
    return load_port((tmp_path / "gopy").relative_to(tmp_path))


def c(name, file=GENOBJECT):
    return load_index().symbol(file, name)


def test_the_port_of_a_function_comes_before_its_helpers_and_tests(port):
    found = port.of(c("gen_close"))
    names = ["(*Generator).Close", "Generator.finish", "closeResult", "genClose"]
    assert [counterpart.name for counterpart in found] == names
    assert (found[0].start, found[0].location) == (11, "gopy/generator.go:16")
    assert found[0].source == GENERATOR.splitlines()[10:25]


@pytest.mark.parametrize(
    ("symbol", "name", "lines", "is_whole"),
    [
        (c("gen_throw"), "throwMethod", (27, 31), True),
        (c("gen_set_name"), "init", (34, 36), False),
        (c("SEND", BYTECODES), "(*Generator).Close", (20, 23), False),
        (c("END_SEND", BYTECODES), "step", (42, 45), False),
        (c("GET_AITER", BYTECODES), "step", (46, 48), False),
        (c("PyGen_Type"), "GeneratorType", (53, 54), True),
    ],
)
def test_how_much_go_a_citation_is_about(port, symbol, name, lines, is_whole):
    (found,) = port.of(symbol)
    assert (found.name, (found.start, found.end), found.is_whole) == (name, lines, is_whole)


@pytest.mark.parametrize(
    ("c_lines", "expected"), [([391], 17), ([393], 18), ([421, 396], 21), ([421], 16), ([], 16)]
)
def test_a_place_is_the_anchored_statement_or_else_the_function(port, c_lines, expected):
    counterpart, line = port.place(c("gen_close"), c_lines)
    assert counterpart.file.location(line) == f"gopy/generator.go:{expected}"


def test_a_short_wrapper_comes_after_the_function_that_does_the_work(tmp_path):
    cite = "// CPython: Objects/genobject.c:466 _gen_throw\n"
    source = f"package p\n{cite}func Throw() {{\nwork()\n}}\n{cite}func work() {{\na()\nb()\n}}\n"
    (tmp_path / "a.go").write_text(source)
    assert [go.name for go in load_port(tmp_path).of(c("_gen_throw"))] == ["work", "Throw"]


def test_what_nothing_cites_has_no_place(port):
    assert port.of(c("gen_send")) == [] and port.place(c("gen_send"), [324]) is None


def test_a_tree_that_cites_nothing_is_an_error(tmp_path):
    (tmp_path / "a.go").write_text("package p\n")
    with pytest.raises(UsageError, match="cites the C: put a comment such as"):
        load_port(tmp_path)
