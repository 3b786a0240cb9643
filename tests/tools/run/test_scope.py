"""Which frames run on the VM, and the proof that the host ran none of them."""

import re

import pytest

from tests.support.commands import genmirror_run, python

MODULE = "def g():\n    yield 1\n"
WHERE = """
def where(generator):
    return "host" if type(generator) is generator.__class__ else "mirror"
"""
EVERY_KIND = """
    import asyncio
    def generator():
        yield 1
    async def stream():
        yield 2
    async def never_suspends():
        return [*generator(), *(n for n in [3]), *[n async for n in stream()]]
    print(asyncio.run(never_suspends()))
"""


def escapes(stderr):
    return re.findall(r"escaped: (\S+)", stderr)


def test_the_host_runs_no_guest_generator_frame(write, mirror):
    assert mirror("--stats", write("p.py", EVERY_KIND)) == (
        0,
        "[1, 3, 2]\n",
        "genmirror: the VM ran 4 frames (2 generators, 1 coroutine, 1 async generator)\n"
        "genmirror: 0 escaped to the host\n",
    )


def test_that_proof_fails_when_routing_is_switched_off(write, tmp_path):
    unrouted = """
import sys, genmirror.main, internal.host.interception as interception
interception.route = lambda code: code
genmirror.main.main(["run", "--stats", sys.argv[1]])
"""
    status, stdout, stderr = python("-c", unrouted, write("p.py", EVERY_KIND), cwd=tmp_path)
    assert (status, stdout) == (0, "[1, 3, 2]\n")
    assert "the VM ran 0 frames" in stderr
    assert escapes(stderr) == [
        "never_suspends",
        "generator",
        "never_suspends.<locals>.<genexpr>",
        "stream",
    ]


def test_stats_names_code_that_gets_past_exec(mirror):
    program = """
        import types
        code = compile("def hidden(): yield", "made.py", "exec").co_consts[0]
        list(types.FunctionType(code, globals())())
    """
    assert "genmirror: escaped: hidden (made.py:1)\n" in mirror("--stats", "-c", program).stderr


@pytest.mark.parametrize(
    ("options", "expression", "expected"),
    [
        ([], "__import__('beside').g()", "mirror"),
        ([], "__import__('nested.deeper').deeper.g()", "mirror"),
        ([], "eval(' (n for n in [])')", "mirror"),
        ([], "exec('g = (n for n in [])', closure=None) or g", "mirror"),
        ([], "eval(compile(b'(n for n in [])', 'x', 'eval'), {})", "mirror"),
        ([], "__import__('runpy').run_path('../elsewhere/far.py')['g']()", "mirror"),
        ([], "__import__('far').g()", "host"),
        ([], "__import__('installed').g()", "host"),
        ([], "__import__('os').walk('.')", "host"),
        (["--mirror", "far"], "__import__('far').g()", "mirror"),
        (["--mirror", "far"], "__import__('far_too').g()", "host"),
        (["--mirror", "installed"], "__import__('installed').g()", "mirror"),
        (["--mirror", "os"], "__import__('os').walk('.')", "mirror"),
        (
            ["--mirror", "json.encoder"],
            "__import__('json').JSONEncoder(indent=1).iterencode(1)",
            "mirror",
        ),
    ],
)
def test_scope(options, expression, expected, write, tmp_path):
    for name in ("app/beside", "app/nested/deeper", "app/env/site-packages/installed"):
        write(f"{name}.py", MODULE)
    for name in ("far", "far_too"):
        write(f"elsewhere/{name}.py", MODULE)
    write("app/p.py", f"{WHERE}print(where({expression}))")
    env = {"PYTHONPATH": f"{tmp_path}/elsewhere:{tmp_path}/app/env/site-packages"}
    assert genmirror_run(*options, "p.py", cwd=tmp_path / "app", env=env) == (
        0,
        f"{expected}\n",
        "",
    )


def test_exec_and_eval_behave_as_the_builtins(write, like_python):
    program = """
        from __future__ import annotations
        import inspect, pickle
        def scopes(local=1):
            exec("def f(x: Undefined): pass\\nprint(f.__annotations__, local)")
            exec("made = 2", globals=(namespace := {}))
            return eval("local"), eval("x", None, {"x": 3}), namespace["made"]
        def inside(local=4):
            exec("local = 5")
            yield eval("local"), eval("sum(n for n in range(4))")
        class Holder:
            evaluate = eval
        print(scopes(), *inside(), Holder().evaluate("6"), eval(b"\\t7"), eval.__name__)
        print(pickle.loads(pickle.dumps(eval)) is eval, inspect.signature(exec))
        print(exec, inspect.isbuiltin(exec), exec.__qualname__, exec.__module__, exec.__doc__)
        for bad in [(), (1,), ("1", []), ("1 +",), ("\\0",), ("1 +", []), ("1 +", {}, 2)]:
            try:
                eval(*bad)
            except Exception as error:
                print(repr(error))
        exec("1 / 0")
    """
    assert "ZeroDivisionError" in like_python(write("p.py", program)).stderr


def test_pytest_fixtures_and_rewritten_asserts_work_and_caches_stay_clean(write, mirror, tmp_path):
    write("helper.py", MODULE)
    tests = """
        import pytest, helper

        @pytest.fixture
        def resource():
            yield [1]
            print("torn down")

        def test_fails(resource):
            def checks():
                assert resource == [2, *helper.g()]
                yield
            next(checks())
    """
    args = "--stats", "-m", "pytest", "-sq", "--assert=rewrite", write("test_it.py", tests)
    for _cold_then_cached in range(2):
        status, stdout, stderr = mirror(*args, env={"PYTHONDONTWRITEBYTECODE": ""})
        assert status == 1
        assert "torn down" in stdout
        assert "assert [1] == [2, 1]" in stdout
        assert "(3 generators" in stderr
        assert "0 escaped" in stderr
    caches = list(tmp_path.rglob("*.pyc"))
    assert len(caches) == 2
    assert not [cache for cache in caches if b"genmirror.hook" in cache.read_bytes()]


def test_what_a_generator_makes_belongs_to_its_module(write, like_python):
    maker = """
        import collections, enum, sys, typing
        def made():
            yield from (typing.TypeVar("T"), typing.ParamSpec("P"), typing.TypeVarTuple("Ts"))
            yield from (typing.TypeAliasType("A", int), typing.NewType("N", int))
            yield from (collections.namedtuple("Pair", "a b"), enum.Enum("Colour", "red"))
            print(sys._getframemodulename(), sys._getframemodulename(1), sys._getframemodulename(9))
    """
    write("maker.py", maker)
    done = like_python("-c", "import maker; print({o.__module__ for o in maker.made()})")
    assert done.stdout == "maker __main__ None\n{'maker'}\n"


def test_code_sent_to_another_process_or_interpreter_stays_on_the_mirror(write, mirror):
    program = """
        import marshal, subprocess, sys
        from concurrent import interpreters
        def work():
            numbers = (n for n in range(4))
            return hasattr(numbers, "gi_frame_state"), sum(numbers)
        if __name__ == "__main__":
            child = "import marshal, sys; print(eval(marshal.load(sys.stdin.buffer)))"
            subprocess.run([sys.executable, "-c", child], input=marshal.dumps(work.__code__))
            other = interpreters.create()
            print(other.call(work))
            other.close()
    """
    assert mirror(write("p.py", program)) == (0, "(True, 6)\n" * 2, "")
