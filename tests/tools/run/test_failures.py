"""When things go wrong, stdout, stderr and the exit status are `python`'s."""

import signal

import pytest

ENDINGS = {
    "uncaught, through delegation": (
        """
        def inner(table):
            yield 1 + table["key"] * 2
        def outer():
            try:
                yield from inner({})
            except KeyError as error:
                raise ValueError("outer") from error
        print(sum(n for n in outer()))
        """,
        1,
    ),
    "uncaught, in a task group": (
        """
        import asyncio
        async def child():
            await asyncio.sleep(0)
            undefined_nam = 1
            return undefined_name
        async def main():
            async with asyncio.TaskGroup() as group:
                group.create_task(child())
        asyncio.run(main())
        """,
        1,
    ),
    "thrown in": ("def g():\n    x = yield\nc = g(); next(c); c.throw(OSError(2, 'no'))", 1),
    "StopIteration escapes": ("def g():\n    yield next(iter([]))\nlist(g())", 1),
    "syntax error": ("def g():\n    yield = 1\n", 1),
    "a NUL in the script": ("x = 1\ny = 2\0\n", 1),
    "syntax warning": ("def g():\n    yield 1 is 1\nprint(*g())", 0),
    "exit with a number": ("import sys\ndef g():\n    yield sys.exit(3)\nnext(g())", 3),
    "exit with a message": ("import sys\nnext(sys.exit('why') for _ in 'x')", 1),
    "own excepthook": (
        """
        import sys, traceback
        sys.excepthook = lambda *error: print([f.name for f in traceback.extract_tb(error[2])])
        next(1 / n for n in [0])
        """,
        1,
    ),
    "broken pipe": ("def g():\n    raise BrokenPipeError\n    yield\nnext(g())", 1),
    "stdout closed": ("import sys\nprint(*(n for n in 'a'))\nsys.stdout.close()", 0),
    "uncaught interrupt": (
        "def g():\n    yield\nc = g(); next(c); c.throw(KeyboardInterrupt)",
        -signal.SIGINT,
    ),
    "suspended at exit": (
        """
        import atexit
        def g(name):
            try:
                yield from (n for n in range(3))
            finally:
                try:
                    {}[name]
                except KeyError as error:
                    print("cleanup", error, [n for n in (x for x in "ab")])
        plain, cyclic = g("plain"), [g("in a cycle")]
        cyclic.append(cyclic)
        next(plain), next(cyclic[0])
        atexit.register(print, "atexit")
        """,
        0,
    ),
    "suspended at exit, held by a library": (
        """
        import os, sys
        def g(write=os.write):
            try:
                yield
            finally:
                write(1, b"cleanup")
        sys.kept = g()
        next(sys.kept)
        """,
        0,
    ),
    "cleanup fails at exit": (
        "def g():\n    try:\n        yield\n    finally:\n        1 / 0\nc = g(); next(c)",
        0,
    ),
    "never awaited at exit": ("async def c(): pass\nkept = c()", 0),
    "warning names the guest's line": (
        """
        import logging, warnings
        logging.basicConfig(format="%(filename)s:%(lineno)d %(funcName)s")
        def deprecated():
            warnings.warn("old", stacklevel=2)
        def g():
            yield deprecated()
            yield warnings.warn("direct")
            yield warnings.warn("caller", stacklevel=2)
            logging.error("")
        list(g())
        """,
        0,
    ),
}


@pytest.mark.parametrize("name", ENDINGS)
def test_ending(name, write, like_python):
    source, status = ENDINGS[name]
    result = like_python(write("p.py", source))
    assert result.status == status
    assert status or result.stdout or result.stderr


@pytest.mark.parametrize("args", [["-c", "next(1 / n for n in [0])"], ["-"], ["-m", "p"]])
def test_traceback_for_each_way_of_naming(args, write, like_python):
    source = "next(1 / n for n in [0])"
    write("p.py", source)
    assert "ZeroDivisionError" in like_python(*args, stdin=source).stderr


@pytest.mark.parametrize(
    "loop", ["while True: pass", "while True: n += len(str(n))", "for n in relay(): pass"]
)
def test_ctrl_c_always_reaches_the_guests_handler(loop, write, like_python):
    program = f"""
        import itertools, signal, sys
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        def count():
            for n in itertools.count():
                yield n
        def relay():
            yield from count()
        def spin(delay, n=0):
            try:
                try:
                    signal.setitimer(signal.ITIMER_REAL, delay)
                    {loop}
                except KeyboardInterrupt:
                    pass
            except KeyboardInterrupt:  # CPython checks on the loop's last jump, past the inner try
                pass
            yield sys.exception() is None
        print(sum(next(spin(0.0005 + trial / 1e6)) for trial in range(300)))
    """
    assert like_python(write("p.py", program)) == (0, "300\n", "")


def test_a_signals_handler_is_given_the_frame_that_was_computing(write, like_python):
    program = """
        import _thread, signal
        class Interrupting:
            __del__ = _thread.interrupt_main
        def handler(number, frame):
            raise SystemExit(f"{frame.f_code.co_name}, line {frame.f_lineno}")
        def g(trigger):
            while True: trigger = None
            yield
        signal.signal(signal.SIGINT, handler)
        next(g(Interrupting()))
    """
    assert like_python(write("p.py", program)).stderr == "g, line 8\n"
