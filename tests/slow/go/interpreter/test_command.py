"""`genmirror run --go`, and the checking build."""

import os
import re
import subprocess
import sys

import pytest

from internal.port.interpreter import compile_to_pyc
from internal.port.run import built_interpreter
from tests.support.commands import GENMIRROR, outcome

DROPS = """\
import sys
def numbers():
    try:
        yield from sys.argv
    finally:
        print("dropped")
for word in numbers():
    print(word)
    if word == "stop":
        break
raise SystemExit(7)
"""


@pytest.fixture
def run(go, tmp_path):
    def run(source, *args, option="--go", **environment):
        (tmp_path / "program.py").write_bytes(source.encode())
        command = GENMIRROR, "run", option, "program.py", *args
        return outcome(*command, cwd=tmp_path, env=os.environ | environment)

    return run


@pytest.mark.parametrize("option", ["--go", "--go-checked"])
@pytest.mark.parametrize("source", [DROPS, "\ufeff" + DROPS.replace("\n", "\r\n")])
def test_it_runs_a_program_with_its_arguments(run, option, source):
    ran = run(source, "-name", "stop", "unread", option=option)
    assert (ran.status, ran.stdout, ran.stderr) == (7, "program.py\n-name\nstop\ndropped\n", "")


def test_it_is_built_only_once(run):
    assert run("print(1)").stdout == run("print(1)", PATH="").stdout == "1\n"


def test_without_go_it_says_how_to_get_it(run, tmp_path):
    ran = run("print(1)", PATH="", XDG_CACHE_HOME=str(tmp_path))
    assert ran.status == 2 and "https://go.dev/dl/" in ran.stderr


def test_no_handler_can_catch_a_refusal(run):
    ran = run("print(1)\ntry:\n    import json\nexcept BaseException:\n    print(2)")
    assert (ran.status, ran.stdout) == (2, "1\n")
    reason = "the Go interpreter does not have the module json"
    assert ran.stderr.endswith(f"program.py:3: unsupported: {reason}\n")


def test_an_uncaught_error_has_its_traceback(run):
    ran = run("def numbers():\n    yield next(iter([]))\nlist(numbers())")
    assert ran.status == 1 and "line 2, in numbers\n    yield next(iter([]))\n" in ran.stderr
    assert ran.stderr.endswith("RuntimeError: generator raised StopIteration\n")


@pytest.mark.parametrize(
    ("source", "status", "ending"),
    [
        ("raise KeyboardInterrupt", 130, "KeyboardInterrupt\n"),
        ("raise SystemExit(None, 1)", 1, "(None, 1)\n"),
        (
            "def f(): f()\nf()",
            1,
            "996 more times]\nRecursionError: maximum recursion depth exceeded\n",
        ),
        ("class A: __qualname__ = 1", 2, "an argument of type 'int'\n"),
        ("def g(x): yield\nx = None\nfor _ in range(2_000_000): x = g(x)\ndel x", 0, ""),
    ],
)
def test_how_a_program_ends(run, source, status, ending):
    ran = run(source)
    assert ran.status == status and ran.stderr.endswith(ending), ran.stderr[:500]


def test_a_syntax_error_is_reported(run):
    ran = run("yield")
    assert ran.status == 1 and ran.stderr.endswith("SyntaxError: 'yield' outside function\n")


def test_source_that_is_nested_too_deeply_is_reported(run):
    ran = run("-" * 100_000 + "1")
    assert ran.status == 1 and ran.stderr.startswith("MemoryError: Parser stack overflowed")


def test_variables_are_finalized_at_exit_in_cpythons_order(run, tmp_path):
    source = """\
def started(n):
    def numbers():
        try:
            yield
        finally:
            print(n)
    next(g := numbers())
    return g
first = None
nested = [started(1), started(2)]
second = started(3)
first = started(4)
"""
    printed = run(source, option="--go-checked").stdout
    assert printed == outcome(sys.executable, tmp_path / "program.py").stdout == "4\n3\n2\n1\n"


def test_a_module_is_refused():
    ran = outcome(GENMIRROR, "run", "--go", "-m", "json")
    assert ran.status == 2 and "single file" in ran.stderr


def test_a_program_may_make_many_cycles_and_a_long_chain(run):
    source = """\
closed = [0]
def holder(box):
    try:
        yield
    finally:
        closed[0] += 1
for _ in range(100_000):
    box = []
    box.append(holder(box))
    next(box[0])
print(closed[0] > 90_000)
import sys
sys.setrecursionlimit(200_000)
def chain(depth):
    yield from chain(depth - 1) if depth else "ab"
print(list(chain(100_000)))
"""
    assert run(source).stdout == "True\n['a', 'b']\n"


GROWS_A_CHAIN = """\
def new():
    {new}
def peek(link):  # This leaves the first link in an unused slot of its stack.
    return link and (1, link, link) and 1
def grow(tail):
    peek(tail)
    for _ in range(N):
        link = new()
        {attach}
        tail = link
class Link: pass
grow(new())
"""
LINKS = {
    "list": ("return [None]", "tail[0] = link"),
    "dict": ("return {0: None}", "tail[0] = link"),
    "function": ("return lambda: 0", "tail.next = link"),
    "cell": ("def f(o): nonlocal x; x = o, f\n    x = 0\n    return f", "tail(link)"),
    "instance in a cycle": ("o = Link(); o.me = o; return o", "tail.next = link"),
    "exception in a cycle": ("e = KeyError(); e.me = e; return e", "tail.__context__ = link"),
}


@pytest.mark.parametrize(
    "source",
    [
        pytest.param("for _ in range(N):\n    cycle = []\n    cycle.append(cycle)", id="cycles"),
        pytest.param("max(zip(range(N), range(N)))", id="a loop in Go"),
        *(
            pytest.param(GROWS_A_CHAIN.format(new=new, attach=attach), id=kind)
            for kind, (new, attach) in LINKS.items()
        ),
    ],
)
def test_garbage_does_not_pile_up(go, source):
    """Each would take over 150 MB. A small parent measures it, since a peak is inherited."""
    pyc = compile_to_pyc(source.replace("N)", "3_000_000)"), "program.py")
    measure = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, built_interpreter(), "-"]
    peak = int(subprocess.run(command, input=pyc, capture_output=True, check=True).stdout)
    assert peak * (1 if sys.platform == "darwin" else 1024) < 60e6


@pytest.mark.parametrize(
    ("wrong", "report"),
    [
        ("", r"'generator' object has leaked, with a count 1 too high\n  made at .*py:4"),
        ("Decref(yf); Decref(yf)", r"is used after it was freed\n.*\n.*\n  freed at "),
    ],
)
def test_the_checking_build_names_the_object_and_the_places(go, module, wrong, report):
    path = module / "objects/generator.go"
    path.write_text(re.sub(r"Decref\(yf\)(?= +// C:407)", wrong, path.read_text()))
    source = "def inner():\n    yield\ndef outer():\n    yield from inner()\nnext(outer())"
    (module / "program.pyc").write_bytes(compile_to_pyc(source, "program.py"))
    ran = go(module, "go", "run", "-trimpath", "-tags=pydebug", "./interpreter", "program.pyc")
    assert re.search(report, ran.stdout) and "exit status 3" in ran.stdout, ran.stdout
    assert re.search(r"references taken at .*objects/generator.go:\d+", ran.stdout)


@pytest.mark.parametrize("size", [0, 3, 16, 60])
def test_a_broken_pyc_is_refused(run, tmp_path, size):
    (tmp_path / "cut.pyc").write_bytes(compile_to_pyc(DROPS, "cut.py")[:size])
    ran = outcome(GENMIRROR, "run", "--go", tmp_path / "cut.pyc")
    assert (ran.status, ran.stderr) == (2, "the program is not a whole .pyc file of Python 3.14\n")
