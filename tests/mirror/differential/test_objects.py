"""What the objects show of themselves, and how their lives begin and end."""

from ctypes import POINTER, PYFUNCTYPE, byref, c_int, py_object, pythonapi

import pytest

import objects
import vm
from tests.mirror.differential.harness import assert_same
from tests.mirror.differential.kinds import KINDS, advance, define

PREFIX = {"generator": "gi", "coroutine": "cr", "async_generator": "ag"}

BODY = """
    local, cell = Noisy("local"), 1
    keep = lambda: cell
    try:
        yield 1
        log(local, cell, locals())
        yield 2
    finally:
        log("finally", sys.exception())
"""


def check(kind, *sequences, body=BODY, first="pass"):
    """Run each sequence of steps in three states."""
    starts = [["a = None; g = f()", *[advance(kind)] * advances, first] for advances in (0, 1, 3)]
    runs = [[*start, *steps] for steps in sequences for start in starts]
    assert_same(define(kind, body, "f(argument=0)"), *runs)


@pytest.mark.parametrize("kind", KINDS)
def test_names(kind):
    prefix = PREFIX[kind]
    check(
        kind,
        [f"g, g.__name__, g.__qualname__, g.{prefix}_code is f.__code__"],
        ['g.__name__ = "n"; g.__qualname__ = "q"', "g, g.__name__, g.__qualname__, f.__name__"],
        ["g.__name__ = 1", "g.__qualname__ = None", "del g.__name__", "del g.__qualname__"],
        ["g.__name__ = having(__class__=str)", "g.__qualname__ = having(__class__=str)"],
        ['g.__qualname__ = type("S", (str,), {"__format__": "f".format})("odd")', "g"],
        ['f.__name__ = "n"; f.__qualname__ = "q"', "g, f(), f().__name__"],
    )


@pytest.mark.parametrize("kind", KINDS)
def test_attributes_are_read_only(kind):
    prefix = PREFIX[kind]
    names = ["running", "suspended", "frame", "code", "yieldfrom", "await", "origin", "unknown"]
    check(kind, *[[f"g.{prefix}_{name} = None", f"del g.{prefix}_{name}"] for name in names])


@pytest.mark.parametrize("kind", KINDS)
def test_inspection(kind):
    check(
        kind,
        ["inspect.isgenerator(g), inspect.iscoroutine(g), inspect.isasyncgen(g)"],
        ["inspect.isawaitable(g)"],
        [
            "inspect.getgeneratorstate(g)",
            "inspect.getcoroutinestate(g)",
            "inspect.getasyncgenstate(g)",
        ],
        ["inspect.getgeneratorlocals(g)", "inspect.getcoroutinelocals(g)"],
        ["inspect.getasyncgenlocals(g)"],
        ["g.__sizeof__()", "type(g)[int]", "weakref.ref(g)() is g"],
    )


MAKERS = {
    "generator": "child()",
    "marked generator": "pause()",
    "coroutine": "async_child()",
    "coroutine wrapper": "async_child().__await__()",
    "async generator": "ticks()",
    "asend": "ticks().asend(None)",
    "athrow": "ticks().aclose()",
    "frame": "child().gi_frame",
    "frame locals": "child().gi_frame.f_locals",
}
PROTOCOLS = "Iterable Iterator Generator Awaitable Coroutine AsyncIterable AsyncGenerator Mapping"
PROBES = [
    "import copy, pickle, collections.abc as abc",
    *[f"isinstance(o, abc.{name})" for name in PROTOCOLS.split()],
    *["o", "type(o)", "o.__class__", "o.__doc__", "dir(o)", "vars(o)", "bool(o)", "o == o"],
    *["iter(o) is o", "aiter(o) is o", "o.__await__() is o", "len(o)", "o()", "o.other"],
    *["o.other = 1", "copy.copy(o)", "pickle.dumps(o)", "hash(o) == hash(o)"],
    *[
        f"o.{method}({arguments})"
        for method in ("send", "throw", "close", "asend", "athrow", "aclose", "clear")
        for arguments in ("", "1, 2, 3, 4", "value=1")
    ],
]


@pytest.mark.parametrize("name", MAKERS)
def test_type(name):
    assert_same("", *[[PROBES[0], f"o = {MAKERS[name]}", probe] for probe in PROBES[1:]])


@pytest.mark.parametrize("kind", KINDS)
def test_frame_object(kind):
    prefix = PREFIX[kind]
    look = "r, r.f_lineno, r.f_lasti, r.f_back, r.f_generator, r.f_locals"
    check(
        kind,
        [f"r is g.{prefix}_frame, r.f_code is f.__code__, r.f_globals is globals()"],
        ["r.f_builtins is f.__builtins__, inspect.getframeinfo(r)"],
        [look, advance(kind), look, advance(kind), advance(kind), look, "r.clear()", look],
        ["a = g = None", look, "r.clear()", "r.f_locals"],
        ["r.clear()", "state(g)", look],
        ["r.f_trace, r.f_trace_lines, r.f_trace_opcodes", "r.f_back = None", "r.f_locals = None"],
        ["r.f_lineno = 1", 'r.f_lineno = "1"', "del r.f_lineno", "r.f_code = None"],
        first=f"r = g.{prefix}_frame",
    )


@pytest.mark.parametrize("kind", KINDS)
def test_frame_locals(kind):
    view = f"g.{PREFIX[kind]}_frame.f_locals"
    another = f"f().{PREFIX[kind]}_frame.f_locals"
    check(
        kind,
        [
            'v["argument"] = "new"; v["cell"] = 2; v["extra"] = 3; v[4] = 5',
            "state(g)",
            advance(kind),
        ],
        ['v["extra"] = 1', 'del v["extra"]', 'del v["extra"]', 'del v["local"]'],
        ['v["unknown"]', "v[[]]", 'v["local"]', 'v.get("keep"), v.get("unknown", 1)'],
        [
            'del v["extra"]',
            'v.pop("extra")',
            'v.pop("extra", 1)',
            'v.pop("local")',
            'v.pop("cell", 1)',
        ],
        ['v.setdefault("cell", 5), v.setdefault("extra"), v.pop("extra")'],
        ['v.keys(), v.values(), v.items(), list(v), reversed(v), len(v), "local" in v, v.copy()'],
        ['v | {"x": 1}, {"argument": 1} | v, v | v', "v | 1", 'v |= {"cell": 7}', "v |= 1", "v"],
        ['v.update({"cell": 8, "x": 9})', 'v.update([("x", 1)])', "v"],
        [f"v == {view}, v == dict(v), v != dict(v), v == 1, v == {another}"],
        ['v["me"] = v', "repr(v)", 'del v["me"]'],
        [advance(kind), advance(kind), advance(kind), "v"],
        first=f"v = {view}",
    )


@pytest.mark.parametrize("kind", KINDS)
def test_running_frame(kind):
    prefix = PREFIX[kind]
    body = f"""
        frame = sys._getframe()
        log(frame is g.{prefix}_frame, frame.f_generator is g, frame.f_back.f_code.co_name, frame)
        step("g.{prefix}_frame.clear()")
        log(frame in [sys._getframe(depth) for depth in range(8)], g.{prefix}_frame.f_back.f_lineno)
        def inner(): yield log(sys._getframe().f_back is frame, sys._getframe(1) is frame, stack())
        yield from inner()
        del frame
    """
    check(kind, ["state(g)"], body=body)


def test_frame_running_in_another_thread():
    source = """
import threading
def look(): log(g.gi_frame.f_back.f_code.co_name, g.gi_running); step("next(g)")
def f(): thread = threading.Thread(target=look); thread.start(); thread.join(); yield
"""
    assert_same(source, ["g = f()", "next(g)"])


@pytest.mark.parametrize("name", ["gi_frame", "gi_code"])
def test_an_audit_hook_can_refuse(monkeypatch, name):
    """A real hook could never be removed, so this one replaces `sys.audit`."""

    def refuse(*event):
        raise PermissionError(*event[::2])

    monkeypatch.setattr(objects.runtime.abstract, "audit", refuse)
    with pytest.raises(PermissionError) as refusal:
        getattr(vm.Mirror(lambda: (yield))(), name)
    assert refusal.value.args == ("object.__getattr__", name)


def test_am_send_tells_a_return_from_a_yield():
    gen, status = vm.Mirror(lambda: (yield 1))(), objects.PySendResult
    assert objects.PyGen_am_send(gen, None) == (status.PYGEN_NEXT, 1, None)
    assert objects.PyGen_am_send(gen, 2) == (status.PYGEN_RETURN, 2, None)


@pytest.mark.parametrize("kind", KINDS)
def test_dropping(kind):
    check(
        kind,
        ['r = weakref.ref(g, lambda r: log("callback", r()))', "a = g = None", "r()"],
        ["r = weakref.proxy(g, lambda r: fail())", "a = g = None", "r.__name__"],
        ["cycle = [a, g]; cycle.append(cycle)", "a = g = cycle = None", "gc.collect(0) and None"],
        ['warnings.simplefilter("error")', "a = g = None"],
    )


HOOKS = [
    "firstiter=lambda ag: log('first', ag, state(ag))",
    "firstiter=lambda ag: fail()",
    "firstiter=lambda ag: log(ag.aclose().close())",
    "finalizer=lambda ag: log('final', ag, state(ag))",
    "finalizer=lambda ag: fail()",
    "finalizer=kept.append",
]
FIRST_USES = ["anext(g)", "g.asend(None)", "g.athrow(KeyError)", "g.aclose()", "consume(g)"]


@pytest.mark.parametrize("hooks", HOOKS)
def test_async_generator_hooks(hooks):
    source = define("async_generator", BODY) + "async def consume(g):\n async for _ in g: break"
    install = ["kept = []; a = None; g = f()", f"sys.set_asyncgen_hooks({hooks})"]
    drop = ["sys.set_asyncgen_hooks(None, None)", "a = g = None", "state(kept[0])"]
    endings = [[], ["kept.pop().aclose().send(None)"]]
    uses = [[f"{use}.send(None)"] * times for use in FIRST_USES for times in (0, 1, 3)]
    assert_same(source, *[[*install, *use, *drop, *ending] for use in uses for ending in endings])


@pytest.mark.parametrize("depth", [0, 1, 2, 4])
@pytest.mark.parametrize("kind", KINDS)
def test_origin(kind, depth):
    source = (
        define(kind, "yield from maker()") + "def maker():\n  made.append(async_child()); yield"
    )
    track = f"made = []; sys.set_coroutine_origin_tracking_depth({depth})"
    steps = [track, "a = None; g = f()", "state(g)", advance(kind), "made[0].cr_origin"]
    assert_same(source, steps)


def test_origin_deeper_than_the_stack():
    track = "sys.set_coroutine_origin_tracking_depth(10_000)"
    assert_same("", [track, "c = async_child()", "c.cr_origin[:2], c.cr_origin[-1], c.close()"])


def test_delegate_that_finishes_its_delegator_while_throw_is_looked_up():
    """CPython goes on to use a frame that has finished, so the host is no oracle here."""

    class Delegate:
        def __iter__(self):
            return self

        def __next__(self):
            return next(items)

        @property
        def throw(self):
            assert list(gen) == []
            return lambda error: (error, gen.gi_frame)

    items = iter([1])
    gen = vm.Mirror(lambda: (yield from Delegate()))()
    assert next(gen) == 1
    assert gen.throw(KeyError) == (KeyError, None)
    assert list(gen) == []


@pytest.mark.parametrize("kind", KINDS)
def test_calling_the_finalizer_by_hand(kind):
    check(
        kind, ["(lambda local: local.__del__())(g)", "state(g)", "g.__del__()", "g", advance(kind)]
    )


def test_pyiter_send_gives_what_the_hosts_does():
    host_send = PYFUNCTYPE(c_int, py_object, py_object, POINTER(py_object))(
        ("PyIter_Send", pythonapi)
    )

    def on_host(iterator, value):
        try:
            return host_send(iterator, value, byref(result := py_object())), result.value
        except Exception as error:
            return -1, repr(error)

    def on_mirror(iterator, value):
        status, result, err = objects.PyIter_Send(iterator, value)
        return status.value, result if err is None else repr(err)

    def echo():
        return (yield 1)

    for values in (None, 2, None), (2,), (None, None):
        for ours, hosts in (vm.Mirror(echo)(), echo()), (echo(), echo()), (iter("a"), iter("a")):
            assert [on_mirror(ours, v) for v in values] == [on_host(hosts, v) for v in values]


@pytest.mark.parametrize("kind", KINDS)
def test_with_a_custom_evaluator_no_opcode_switches_frames(kind, monkeypatch):
    monkeypatch.setattr(objects.runtime._PyThreadState_GET(), "eval_frame", True)
    body = "for _ in range(3):\n    yield from child()\n    for n in child(): yield n"
    assert_same(define(kind, body), ["drive(f())"])


@pytest.mark.parametrize("method", ["asend(None)", "athrow(KeyError)"])
def test_the_warning_for_an_unused_awaitable_can_fail_or_keep_it(method):
    keep = "kept = []; sys.unraisablehook = lambda report: kept.append(report.object)"
    assert_same(
        define("async_generator", "yield 1"),
        ["g = f()", "warnings.simplefilter('error')", f"g.{method} and 0"],
        ["g = f()", "warnings.simplefilter('error')", keep, f"g.{method} and 0", "kept"],
    )


@pytest.mark.parametrize("action", ["always", "error"])
@pytest.mark.parametrize("helper", ["lambda coro: fail()", "None"])
def test_a_coroutine_is_reported_as_unawaited_without_the_warnings_helper(
    action, helper, monkeypatch
):
    monkeypatch.setattr("warnings._warn_unawaited_coroutine", None)  # to be put back
    replace = f"warnings._warn_unawaited_coroutine = {helper}"
    remove = "del warnings._warn_unawaited_coroutine" if helper == "None" else "pass"
    steps = [f"warnings.simplefilter({action!r})", replace, remove, "f() and 0"]
    assert_same(define("coroutine", "pass"), steps)


@pytest.mark.parametrize("ending", ["return Noisy('result')", "fail()"])
def test_the_unawaited_warning_lets_go_of_its_helper_and_then_of_the_result(ending, monkeypatch):
    monkeypatch.setattr("warnings._warn_unawaited_coroutine", None)  # to be put back
    helper = f"""
def helper(coro, noisy=Noisy("helper")):
    del warnings._warn_unawaited_coroutine
    {ending}
"""
    steps = ["warnings._warn_unawaited_coroutine = helper", "del helper", "f() and 0"]
    assert_same(define("coroutine", "pass") + helper, steps)


def test_a_loop_that_has_met_generators_still_takes_anything_else():
    body = """
        for items in [child() for _ in range(3)] + [iter([1]), g]:
            for item in items:
                yield item
    """
    assert_same(define("generator", body), ["g = f()", "list(g)"])


@pytest.mark.parametrize("event", ["EXCEPTION_HANDLED", "PY_THROW", "RAISE"])
def test_a_tool_that_fails_replaces_the_error(event):
    body = "try:\n    yield 1\nexcept KeyError:\n    yield 2"
    watch = f"""if True:
        errors, m = [OSError()], sys.monitoring
        def tool(code, *_):
            if errors and code is g.gi_code: raise errors.pop()
        m.use_tool_id(3, 'test'); m.register_callback(3, m.events.{event}, tool)
        m.set_events(3, m.events.{event})"""
    steps = ["g = f(); next(g)", watch, "g.throw(KeyError)", "m.free_tool_id(3)", "state(g)"]
    assert_same(define("generator", body), steps)


@pytest.mark.parametrize("kind", KINDS)
def test_a_tracer_hears_once_of_a_native_delegates_return(kind):
    source = define(kind, "yield from native['child']()")
    assert_same(source, ["g = f(); a = None", *[f"traced({advance(kind)!r})"] * 4])


def test_a_frame_past_the_recursion_limit_is_finished_without_running():
    source = """if True:
        def f():
            try: yield
            except KeyError: yield "ran"
        def descend():
            try: yield from descend()
            except RecursionError:
                try: yield resume()
                except RecursionError as error: yield error.args
    """
    ways = ["g.__next__", "__import__('functools').partial(g.throw, KeyError)"]
    steps = ["next(descend())", "state(g)"]
    assert_same(source, *[[f"g = f(); next(g); resume = {way}", *steps] for way in ways])
