"""The translator, on small sources and on the mirror. None of this needs Go."""

import ast
import re
from pathlib import Path
from textwrap import dedent

import pytest

from internal import gogen
from internal.gogen import names
from internal.gogen.program import Program
from internal.gogen.symbols import Role
from internal.gogen.translation import Translation, load_translation
from internal.mirror import ROOT, Untranslatable, load_mirror

RUNTIME = """\
type Error = BaseException | None
type Result = tuple[object, Error]
def fetch(o: object) -> Result: ...
def check(o: object) -> Error: ...
def take(o: Stolen[object]) -> New[object]: ...
def peek(o: object) -> Borrowed[object]: ...
def PyBox_CheckExact(o: object) -> TypeIs[Box]: ...
"""
REFERENCES = """\
def Py_INCREF(o: object) -> None: ...
def Py_NewRef[T](o: T) -> New[T]: ...
def Py_CLEAR(o: Stolen[object]) -> Any: ...
def Py_XSETREF[T](old: Stolen[object], new: Stolen[T]) -> New[T]: ...
def PyObject_GC_New[T](cls: type[T]) -> New[T]: ...
"""
BOX = """\
class Box:
    content: object
    hook: OrNull
    size: int
    items: tuple[object, ...] | None
"""


def translate(source):
    texts = {
        "objects/box.py": BOX,
        "objects/toy.py": dedent(source).lstrip("\n"),
        "objects/runtime/all.py": RUNTIME,
        "objects/runtime/references.py": REFERENCES,
    }
    return Translation(Program(texts)).file("objects/toy.py")


def body(source):
    """The Go for the statements of `def f(box: Box, o: object, *args: object) -> Result`."""
    lines = "".join(f"    {line}\n" for line in dedent(source).strip().splitlines())
    text = translate(f"def f(box: Box, o: object, *args: object) -> Result:\n{lines}").text
    return dedent(text.partition("{\n")[2].removesuffix("}\n")).replace("\t", "    ").strip()


@pytest.mark.parametrize(
    ("python", "go"),
    [
        ("return None, None", "return None(), nil"),
        ("return NULL, None", "return nil, nil"),
        ("return None, check(None)", "return nil, Check(None())"),
        ("return True, None", "return True(), nil"),
        ("box.content = None", "box.Content = None()"),
        ("box.hook = None", "box.Hook = nil"),
        ("del box.content", "Clear(&box.Content)"),
        ("del box.items", "ClearItems(&box.Items)"),
        ("box.hook = Py_CLEAR(box.hook)", "Clear(&box.Hook)"),
        ("box.hook = Py_XSETREF(box.hook, Py_NewRef(o))", "SetRef(&box.Hook, NewRef(o))"),
        ("Py_INCREF(steal(o))", "Incref(o)"),
        ("new = PyObject_GC_New(Box)", "new := ObjectGCNew[Box]()"),
        ("take(o)", "Decref(Take(o))"),
        ("peek(o)", "Peek(o)"),
        ("o = NULL\nbreak", "break"),
        ("del o  # C:7", "Decref(o) // C:7"),
        ("box.items = args", "box.Items = append([]Object{}, args...)"),
        ("box.size += 1", "box.Size++"),
        ("box.size = (o.size + 1) * 2", "box.Size = (o.(*Box).Size + 1) * 2"),
        ("box.size = 1 | 2 & 3 + 4", "box.Size = 1 | 2&(3+4)"),
        ("box.size = 1 - (2 - 3)", "box.Size = 1 - (2 - 3)"),
        ("check(o)", "ErrClear(Check(o))"),
        ("other: Box = o", "other := o.(*Box)"),
        ("err: Error = None", "var err error"),
        ('map = f"{box.size}% of \\"x\\""', 'map_ := fmt.Sprintf("%d%% of \\"x\\"", box.Size)'),
        (
            "# invariant: box.hook is None  # C:3\nbreak",
            "invariant(unchecked || box.Hook == nil) // C:3\nbreak",
        ),
    ],
)
def test_a_statement(python, go):
    assert body(python) == go


def test_a_variable_is_declared_in_the_smallest_block_that_will_do():
    python = """
        if o is None:
            msg = "a"
            value, err = fetch(o)
        else:
            msg = "b"
            other, err = fetch(o)
            value = other
        msg = "c"
        return value, err
    """
    go = """
        var value Object
        var err error
        if o == None() {
            msg := "a"
            value, err = Fetch(o)
        } else {
            msg := "b"
            var other Object
            other, err = Fetch(o)
            value = other
        }
        msg := "c"
        return value, err
    """
    assert body(python) == dedent(go).strip()


def test_a_variable_set_in_a_test_outlives_it_only_if_it_must():
    test = "if (err := check(o)) is not None:\n    box.size = 1\n"
    assert body(test + "return o, None").startswith("if err := Check(o); err != nil {")
    assert body(test + "return o, err").startswith("var err error\nif err = Check(o); err != nil {")


@pytest.mark.parametrize(
    "statement",
    [
        "for x in args: pass",
        "raise ValueError",
        "with o: pass",
        "assert o",
        "x = lambda: 1",
        "x = [y for y in args]",
        "x = 1 if o is None else 2",
        "x = 1.5",
        "x = 1 // 2",
        "x = args[1:]",
        "x = 'a' + 'b'",
        "x = y = 1",
        "x = fetch(o)",
        "_, err = fetch(o)",
        "value, _ = fetch(o)",
        "box.hook = Py_CLEAR(o)",
        "# invariant: type(o) is Box  # C:1\nreturn o, None",
        "x = f'{o}'",
        "x = 0 < box.size < 2",
        "if o: return o, None",
        "if box.size: return o, None",
        "if o == box.content: return o, None",
        "return 1, None",
        "return 'text', None",
        "return print(o)",
        "return fetch(o=o)",
        "return fetch()",
        "return o.method()",
        "return box.missing, None",
    ],
)
def test_what_is_outside_the_subset_is_refused_with_its_place(statement):
    with pytest.raises(Untranslatable, match=r"^objects/toy\.py:3: cannot translate `"):
        body(f"box.size = 0\n{statement}")


@pytest.mark.parametrize(
    "source",
    [
        "async def f() -> None: pass",
        "def f(x) -> None: return",
        "def f(x: dict[str, int]) -> None: return",
        "def f(*, x: int) -> None: return",
        "def f(): return",
        "def f() -> object: return None",
        "class Box: size: int",
        "class Other: size: int = 3",
        "TABLE = {}",
        "print(1)",
        "def f(",
    ],
)
def test_so_is_a_definition(source):
    with pytest.raises(Untranslatable, match=r"^objects/toy\.py:1: "):
        translate(source)


def test_two_names_cannot_become_one():
    with pytest.raises(Untranslatable, match=r"toy\.py:2: .*PyA_B has the same name in Go"):
        translate("PyA_B = 1\n_PyA_B = 2")


@pytest.mark.parametrize(
    ("docstring", "comment"),
    [
        ("Finish, and push the value. Say so.", "F finishes, and pushes the value. Say so."),
        ("Whether `box_size` is NULL.", "F reports whether boxSize is nil."),
        ("The value, or NULL.", "F returns the value, or nil."),
        ("`a.b()`: give the value.", "F is `a.b()`: it gives the value."),
    ],
)
def test_a_docstring_becomes_a_doc_comment(docstring, comment):
    file = translate(f'def f(box_size: int) -> None:\n    """{docstring}"""')
    assert file.lines[2] == f"// {comment}"


def test_a_doc_comment_says_who_owns_each_reference():
    source = "def f(a: Stolen[object], b: object, c: Error, n: int) -> Result: return a, None"
    comment = "// References: it steals a; it borrows b and c; it returns a new reference."
    assert translate(source).lines[2] == comment


@pytest.mark.parametrize(
    ("python", "go"),
    [
        ("_PyGen_FetchStopIterationValue", "GenFetchStopIterationValue"),
        ("_PyEval_EvalFrame", "EvalFrame"),
        ("PyType_Type", "TypeType"),
        ("FRAME_CREATED", "FrameCreated"),
        ("PYGEN_RETURN", "GenReturn"),
        ("_gen_throw", "GenThrowImpl"),
    ],
)
def test_names(python, go):
    assert names.exported(python) == go


def test_each_anchor_of_the_mirror_is_on_the_go_for_its_statement():
    translation, anchors = load_translation(), 0
    for cited in load_mirror().functions:
        file = translation.file(cited.path)
        definition = file.definitions[cited.name]
        citation = f"// CPython: {cited.c_file}:{cited.c_line} {cited.c_symbol}"
        assert file.lines[definition.line - 2] == citation
        python = translation.sources[cited.path].lines
        for anchor in cited.anchors:
            number = file.go_line(anchor.line)
            assert definition.line < number < definition.end
            assert file.python_line(number) == anchor.line
            assert f"// C:{python[anchor.line - 1].partition('# C:')[2]}" in file.lines[number - 1]
            anchors += 1
    assert anchors > 700


def test_there_is_a_go_file_for_each_python_file():
    python = {
        p.relative_to(ROOT).as_posix()
        for p in (*ROOT.glob("objects/[a-z]*.py"), *ROOT.glob("vm/[a-z]*.py"))
    }
    assert {file.path.replace(".go", ".py") for file in load_translation().files} == python


def test_the_translator_knows_no_function_by_name():
    functions = {symbol.name for symbol in load_translation().program.having(Role.FUNCTION)}
    for path in Path(gogen.__file__).parent.glob("*.py"):
        tree = ast.parse(path.read_text())
        docstrings = {node.value for node in ast.walk(tree) if isinstance(node, ast.Expr)}
        constants = (node for node in ast.walk(tree) if isinstance(node, ast.Constant))
        text = " ".join(str(node.value) for node in constants if node not in docstrings)
        assert functions & set(re.findall(r"\w+", text)) <= {"error"}  # which is Go's type too


def test_every_comment_is_carried_over():
    translation = load_translation()
    for path, source in translation.sources.items():
        go = " ".join(translation.file(path).text.replace("//", " ").split())
        for comment in source.comments.values():
            # A hook's setting loses its mark, and an invariant is translated.
            if comment.is_alone and not comment.text.startswith(("invariant", "ours: lets")):
                words = translation.prose.reword(comment.text).replace("`", "")
                assert words in go.replace("`", ""), path
