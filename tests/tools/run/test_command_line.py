"""`genmirror run` names, finds and sets up a program as `python` does."""

import py_compile
import zipfile

import pytest

from tests.support.commands import GENMIRROR, outcome, python

SURROUNDINGS = """\
import sys
def show():
    yield sys.argv, sys.path[0], __name__, __package__, globals().get("__file__")
    yield __spec__ and __spec__.name, type(__loader__).__name__, sorted(globals())
    yield sys.modules["__main__"].__dict__ is globals(), sys._getframe(2).f_back is None
def main():
    print(*show())
main()
"""
GREETING = 'def g():\n    yield "caf\xe9"\nprint(ascii(list(g())))\n'


@pytest.mark.parametrize(
    "args",
    [
        ["program.py"],
        ["program.py", "--stats", "-m", "--", "-c", "--help"],
        ["--", "program.py", "--", "x"],
        ["./sub dir/prográm.py", "a b"],
        ["-m", "program", "-c", "--", "--version"],
        ["-mprogram", "one", "--two"],
        ["-mprogram", "--help"],
        ["program.py", "-mine"],
        ["program.pyc", "x"],
        ["-m", "package", "x"],
        ["package", "x"],
        ["archive.zip"],
        ["-c", SURROUNDINGS, "--mirror", "x"],
        ["-c", "  print('indented')"],
        ["-c", ""],
        ["-", "x"],
    ],
    ids=lambda args: " ".join(args)[:30],
)
def test_ways_of_naming_a_program(args, write, like_python, tmp_path):
    for name in ("program.py", "sub dir/prográm.py", "package/__main__.py"):
        write(name, SURROUNDINGS)
    py_compile.compile(tmp_path / "program.py", tmp_path / "program.pyc")
    with zipfile.ZipFile(tmp_path / "archive.zip", "w") as archive:
        archive.writestr("__main__.py", SURROUNDINGS)
    assert like_python(*args, stdin=SURROUNDINGS).status == 0


def test_a_linked_script_imports_from_beside_its_target(write, like_python, tmp_path):
    (tmp_path / "link.py").symlink_to(write("real/program.py", SURROUNDINGS))
    assert "real" in like_python("link.py").stdout


def test_safe_path_is_honoured(write, like_python):
    assert like_python(write("p.py", SURROUNDINGS), env={"PYTHONSAFEPATH": "1"}).status == 0


@pytest.mark.parametrize(
    "source",
    [
        GREETING.encode("utf-8-sig"),
        GREETING.replace("\n", "\r\n").encode("utf-8-sig"),
        GREETING.rstrip().encode(),
        f"# coding: latin-1\n{GREETING}".encode("latin-1"),
    ],
    ids=["bom", "crlf", "no final newline", "coding line"],
)
def test_scripts_as_people_save_them(source, write, like_python):
    assert like_python(write("p.py", source)).stdout == "['caf\\xe9']\n"


def test_empty_script(write, like_python):
    assert like_python(write("p.py", b"")) == (0, "", "")


@pytest.mark.parametrize("how", ["beside", "added to sys.path"])
def test_a_program_gets_its_own_modules_of_our_names(how, write, like_python):
    folder = "." if how == "beside" else "lib"
    for name in ("vm", "objects", "genmirror", "internal/__init__", "internal/host"):
        write(f"{folder}/{name}.py", f"def own():\n    yield {name!r}\n")
    program = """
        import sys
        sys.path.append("lib"); sys.path.insert(0, "lib")
        import vm, objects, genmirror, internal.host
        for module in vm, objects, genmirror, internal, internal.host:
            print(*module.own())
    """
    assert like_python(write("p.py", program)).stdout.split()[:2] == ["vm", "objects"]


def test_a_program_may_shadow_libraries_that_we_use(write, like_python):
    for name in ("attrs", "argparse", "ctypes", "dis"):
        write(f"{name}.py", "mine = True")
    program = (
        "import attrs, argparse, ctypes, dis\nprint(*(m.mine for m in (attrs, argparse, dis)))"
    )
    assert like_python(write("p.py", program)).stdout == "True True True\n"


def test_a_program_that_imports_genmirror_gets_the_running_copy(mirror):
    program = """
        import objects, objects.frame, vm
        def g(): yield 1
        print(type(g()) is objects.Generator, objects.GeneratorSend(vm.Mirror(g)(), None))
    """
    assert mirror("-c", program) == (0, "True (1, None)\n", "")


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        (["missing.py"], "can't open file 'missing.py': No such file or directory"),
        (["--mirror", "no_such", "-c", "1"], "--mirror no_such: no such package or module"),
        (["--mirror", "os.no.such", "-c", "1"], "--mirror os.no.such: no such package or module"),
        (["--mirror", "", "-c", "1"], "--mirror : no such package or module"),
        ([], "name a program to run: SCRIPT, -m MODULE, -c CODE or -"),
        (["-m"], "name a program to run: SCRIPT, -m MODULE, -c CODE or -"),
    ],
)
def test_bad_usage_gets_one_line(args, cause, mirror):
    assert mirror(*args) == (2, "", f"genmirror: {cause}\n")


def test_missing_module(like_python):
    assert "No module named no_such" in like_python("-m", "no_such").stderr


@pytest.mark.parametrize(
    ("disguise", "found"),
    [
        ("sys.version_info = (3, 13, 0)", "cpython 3.13"),
        ("sys.implementation.name = 'pypy'", "pypy 3.14"),
        ("sys.version += ' free-threading build'", "a free-threaded build"),
        ("sys.maxsize = 2**31 - 1", "a 32-bit build"),
        ("sys.gettotalrefcount = int", "a debug build"),
    ],
)
def test_unsupported_host_gets_one_line(disguise, found):
    program = f"import sys, genmirror.main as m; {disguise}; sys.exit(m.main(['run', '-c', '1']))"
    wanted = "a 64-bit release build of CPython 3.14 with the GIL"
    message = f"genmirror: the host must be {wanted}, but this is {found}\n"
    assert python("-c", program) == (2, "", message)


def test_version_names_the_pin_and_help_has_examples():
    assert "CPython 3.14.7" in outcome(GENMIRROR, "--version").stdout
    assert "genmirror run --mirror asyncio" in outcome(GENMIRROR, "run", "--help").stdout


def test_python_dash_m_genmirror_is_the_same_command():
    assert python("-m", "genmirror", "run", "-c", "print(*(n for n in 'ab'))") == (0, "a b\n", "")


def test_python_dash_m_genmirror_leaves_a_programs_own_vm_alone(write, tmp_path):
    write("vm.py", "print('its own')")
    done = python("-m", "genmirror", "run", write("p.py", "import vm"), cwd=tmp_path)
    assert done == (0, "its own\n", "")
