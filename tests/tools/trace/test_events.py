"""What a trace says, recorded in this process."""

import gc
import json
import sys
import threading
from inspect import CO_GENERATOR
from pathlib import Path
from textwrap import dedent

import pytest

import objects
import vm
from internal.errors import UsageError
from internal.recorder.events import SCHEMA, parse_events, to_json
from internal.recorder.instrument import copies
from internal.recorder.passages import passages
from internal.recorder.session import recording
from internal.recorder.text import format_event
from tests.tools.trace.support import named

DELEGATION = """
def inner():
    try:
        yield 1
    finally:
        print("cleanup", end="!\\n")
def outer():
    try:
        yield from inner()
    except GeneratorExit:
        return 7
g = outer()
next(g)
print(g.close())
del g
"""
PAUSE = """
class Pause:
    def __await__(self):
        return iter(["paused"])
"""


def record(source, level="events", **options):
    with recording(level, **options) as events:
        vm.RunSource(dedent(source).lstrip("\n"), "p.py")
    return events


def story(events, *names):
    """Events as text, without their margin."""
    return [format_event(event).split(None, 1)[1] for event in named(events, *names)]


def test_close_through_yield_from():
    assert [" ".join(format_event(event).split()) for event in record(DELEGATION)[1:]] == [
        "p.py:11 create outer#1, a generator",
        "p.py:12 send outer#1 <- None (by next)",
        "p.py:12 | state outer#1 FRAME_CREATED -> FRAME_EXECUTING",
        "p.py:6 | resume outer#1",
        "p.py:8 | create inner#2, a generator",
        "p.py:8 | delegate outer#1 to <generator inner#2> (yield from)",
        "p.py:8 | send inner#2 <- None (by SEND)",
        "p.py:8 | | state inner#2 FRAME_CREATED -> FRAME_EXECUTING",
        "p.py:1 | | resume inner#2",
        "p.py:3 | | state inner#2 FRAME_EXECUTING -> FRAME_SUSPENDED",
        "p.py:3 | | yield inner#2 -> 1",
        "p.py:8 | state outer#1 FRAME_EXECUTING -> FRAME_SUSPENDED_YIELD_FROM",
        "p.py:8 | yield outer#1 -> 1 (from its delegate)",
        "p.py:13 close outer#1",
        "p.py:13 | state outer#1 FRAME_SUSPENDED_YIELD_FROM -> FRAME_EXECUTING",
        "p.py:13 | close inner#2",
        "p.py:13 | | state inner#2 FRAME_SUSPENDED -> FRAME_EXECUTING",
        "p.py:3 | | resume inner#2 <- GeneratorExit()",
        "p.py:5 | | output 'cleanup!\\n'",
        "p.py:5 | | state inner#2 FRAME_EXECUTING -> FRAME_CLEARED",
        "p.py:5 | | raise inner#2 -> GeneratorExit()",
        "p.py:13 | result inner#2.close() gives None",
        "p.py:13 | state outer#1 FRAME_EXECUTING -> FRAME_SUSPENDED_YIELD_FROM",
        "p.py:13 | state outer#1 FRAME_SUSPENDED_YIELD_FROM -> FRAME_EXECUTING",
        "p.py:8 | resume outer#1 <- GeneratorExit()",
        "p.py:8 | finalize inner#2",
        "p.py:8 | free inner#2",
        "p.py:10 | state outer#1 FRAME_EXECUTING -> FRAME_CLEARED",
        "p.py:10 | return outer#1 -> 7",
        "p.py:13 result outer#1.close() gives 7",
        "p.py:13 output '7\\n'",
        "p.py:14 finalize outer#1",
        "p.py:14 free outer#1",
    ]


def test_an_async_generator_tells_await_from_yield():
    source = """
async def ticks():
    await Pause()
    yield "tick"
step = ticks().asend(None)
step.send(None)
try: step.send(None)
except StopIteration: del step
"""
    assert story(record(PAUSE + source), "create", "awaitable", "delegate", "await", "yield") == [
        "create ticks#1, an async_generator",
        "awaitable ticks#1.asend()",
        "| delegate ticks#1 to <list_iterator object> (await)",
        "| await ticks#1 -> 'paused'",
        "| yield ticks#1 -> 'tick'",
    ]


def test_a_call_that_never_reaches_the_frame_has_a_result():
    events = record("""
        def g(): yield
        x = g()
        for call in lambda: x.send(1), lambda: x.throw(1), x.close, x.__next__:
            try: call()
            except Exception: pass
    """)
    assert [event.get("exception", "").partition("(")[0] for event in named(events, "result")] == [
        "TypeError",
        "TypeError",
        "",
        "StopIteration",
    ]
    assert not named(events, "resume")


def test_throw_shows_its_arguments_and_the_exception_that_arrives():
    events = record("""
        def g():
            try: yield
            except KeyError: yield "caught"
        x = g(); next(x); x.throw(KeyError); del x
    """)
    assert story(events, "throw", "resume")[1:3] == [
        "throw g#1 <- KeyError",
        "| resume g#1 <- KeyError()",
    ]


def test_an_awaitable_has_an_outcome():
    events = record("""
        async def ticks(): yield 1
        x = ticks()
        for use in x.__anext__().__next__, x.athrow(KeyError).close, x.asend(None).__next__:
            try: use()
            except Exception: pass
    """)
    assert story(events, "awaited") == [
        "awaited ticks#1.__anext__() gives 1",
        "awaited ticks#1.athrow() gives None (by close)",
        "awaited ticks#1.asend() fails with StopAsyncIteration()",
    ]


def test_opcodes_enter_a_frame_directly_once_they_have_warmed_up():
    events = record("""
        def inner(): yield; yield
        def outer():
            for _ in inner(): pass
            yield from inner()
        list(outer())
    """)
    sends = [(e["via"], e["depth"]) for e in named(events, "send") if e["name"] == "inner"]
    vias = ["next", "FOR_ITER_GEN", "FOR_ITER_GEN", "SEND", "SEND_GEN", "SEND_GEN"]
    assert sends == [(via, 1) for via in vias]


def test_each_line_belongs_to_the_frame_that_the_loop_has_switched_to():
    source = """
        def inner(): raise StopIteration; yield
        def outer():
            try: yield from inner()
            except RuntimeError: pass
        list(outer())
    """
    lines = named(record(source, "lines"), "c_line")
    owners = {(event["c_symbol"], event["name"]) for event in lines}
    assert {name for symbol, name in owners if symbol == "stopiteration_error"} == {"inner"}
    assert {("exit_unwind", "inner"), ("error", "outer"), ("RETURN_VALUE", "outer")} <= owners


@pytest.mark.parametrize(
    "ending",
    [
        "pass",
        "held.append(x)",
        "held.append(x); drive(x.aclose())",
        "sys.set_asyncgen_hooks(None, kept.append); x = ticks(held); drive(x.asend(None))",
    ],
    ids=["dropped", "in a cycle", "finished in a cycle", "kept by its hook"],
)
def test_an_object_is_freed_once_and_last(ending):
    source = f"""
        import gc, sys
        async def ticks(held): yield
        def drive(awaitable):
            try: awaitable.send(None)
            except StopIteration: pass
        kept, held = [], []
        x = ticks(held); drive(x.asend(None))
        {ending}
        del x, held; gc.collect(); print(len(kept))
        while kept: drive(kept.pop().aclose())
        sys.set_asyncgen_hooks(None, None); print("end")
    """
    events = record(source)
    assert events[-1]["text"] == "end\n"
    for number in {event["object"] for event in named(events, "create")}:
        own = [event["event"] for event in events if event["object"] == number]
        assert own.index("free") == len(own) - 1


def test_levels_add_to_each_other():
    events, opcodes, lines = (record(DELEGATION, level) for level in ("events", "opcodes", "lines"))
    assert named(lines, "c_line") and named(opcodes, "opcode")
    assert [e for e in lines[1:] if e["event"] != "c_line"] == opcodes[1:]
    assert [e for e in opcodes[1:] if e["event"] != "opcode"] == events[1:]


def test_opcodes_show_the_stack_and_what_resume_means():
    source = """
def g(a):
    yield a + 1
    try: yield
    finally: yield from [1]
async def c(): await Pause()
list(g(2))
list(c().__await__())
"""
    opcodes = named(record(PAUSE + source, "opcodes"), "opcode")
    assert [(e["oparg"], e["argument"]) for e in opcodes if e["opname"] == "RESUME"] == [
        (0, "at function start"),
        (5, "after yield, exception depth 1"),
        (1, "after yield"),
        (2, "after yield from"),
        (0, "at function start"),
        (3, "after await"),
    ]
    (add,) = [e for e in opcodes if e["opname"] == "BINARY_OP"]
    assert (add["argument"], add["stack"], add["line"]) == ("+", ["2", "1"], 6)


def test_a_line_event_names_the_c():
    events = record("def g(): yield\ntry: g().send(1)\nexcept TypeError: pass", "lines")
    wanted = {
        "event": "c_line",
        "c_file": "Objects/genobject.c",
        "c_symbol": "gen_send_ex2",
        "c_lines": [209, 210],
    }
    assert any(wanted.items() <= event.items() for event in events)


@pytest.mark.parametrize("only", ["inner", "inner#2", "#2"])
def test_only_follows_one_generator_and_keeps_the_output(only):
    followed = record(DELEGATION, "lines", only=only)
    everything = record(DELEGATION, "lines")
    assert [e for e in followed if e["object"]] == [e for e in everything if e["object"] == 2]
    assert len(named(followed, "output")) == 2


def test_only_takes_a_method_by_its_own_name():
    source = "class A:\n    def items(self): yield\nlist(A().items()); list(x for x in 'a')"
    assert {event["name"] for event in record(source, only="items")[1:]} == {"A.items"}


def test_the_limit_stops_the_recording_and_not_the_program(capsys):
    total = len(record(DELEGATION, "lines")) - 1
    output = capsys.readouterr().out
    for limit in range(1, total, 7):
        events = record(DELEGATION, "lines", limit=limit)
        assert len(events) == limit + 2
        assert (events[-1]["event"], events[-1]["limit"]) == ("limit", limit)
        assert capsys.readouterr().out == output
    assert not named(record(DELEGATION, "lines", limit=total), "limit")


def test_nothing_is_left_behind():
    before = objects.GeneratorClose.__code__
    with recording("lines") as events:
        assert objects.GeneratorClose.__code__ is not before
        with pytest.raises(RuntimeError, match="already being recorded"), recording():
            pass
    vm.RunSource(DELEGATION)
    assert len(events) == 1
    assert objects.GeneratorClose.__code__ is before
    assert all(function.__code__ is plain for function, (plain, _) in copies().items())


def test_earlier_garbage_is_no_part_of_a_recording():
    vm.RunSource(DELEGATION + "g = outer(); next(g)")
    with recording() as events:
        gc.collect()
    assert len(events) == 1


def test_an_object_made_before_the_recording_is_followed():
    g = vm.RunSource("def g(): yield 1\nx = g()")["x"]
    with recording() as events:
        assert vm.GenSendEx(g, None, None, False)[1] == 1
    assert [(e["name"], e["value"]) for e in named(events, "send", "yield")] == [
        ("g", "None"),
        ("g", "1"),
    ]


def test_another_thread_has_its_own_number_and_depth():
    source = "def g(start): start(); yield\nrun = lambda start: list(g(start))"
    run = vm.RunSource(source)["run"]
    thread = threading.Thread(target=run, args=[int])
    with recording() as events:
        run(lambda: (thread.start(), thread.join()))
    yields = [(e["object"], e.get("thread"), e["depth"]) for e in named(events, "yield")]
    assert yields == [(2, 1, 1), (1, None, 1)]


def test_passages_hold_the_c_lines_between_outputs():
    cleanup, result, rest = passages(record(DELEGATION, "lines"))
    assert (cleanup.text, result.text, rest.text) == ("cleanup!\n", "7\n", "")
    returns_the_value = ("Objects/genobject.c", "gen_close", 450)
    assert returns_the_value in result.c_lines
    assert returns_the_value not in cleanup.c_lines + rest.c_lines


def test_json_is_written_as_the_standard_library_writes_it():
    events = record(DELEGATION + "print('\\xe9\\U0001f600\"\\0')", "lines")
    assert [to_json(event) for event in events] == [json.dumps(event) for event in events]


def test_reading_a_trace():
    start = json.dumps({"event": "start", "schema": SCHEMA})
    assert len(parse_events(f'{start}\r\n{{"event": "cut sho')) == 1
    with pytest.raises(UsageError, match="schema 99"):
        parse_events('{"event": "start", "schema": 99}\n')
    with pytest.raises(UsageError, match="not a JSONL trace"):
        parse_events("hello\n")


def test_a_trace_of_the_first_release_still_opens():
    events = parse_events(Path(__file__).with_name("release-0.1.0.jsonl").read_text())
    assert "yield g#1 -> 1" in "\n".join(map(format_event, events))
    printed, _ = passages(events)
    assert printed.text == "1\n"
    assert ("Objects/genobject.c", "gen_iternext", 636) in printed.c_lines


def test_a_name_cannot_break_a_line_of_text():
    events = record("def g(): yield\ng.__qualname__ = 'a\\n\\x1b[2J'\nlist(g())")
    assert story(events, "create") == ["create a\\x0a\\x1b[2J#1, a generator"]


def host_instructions(source):
    """The function and offset of each instruction that the host itself runs in a generator."""
    monitoring, found = sys.monitoring, []

    def note(code, offset):
        if code.co_filename == "p.py" and code.co_flags & CO_GENERATOR:
            found.append((code.co_qualname, offset))

    tool = monitoring.DEBUGGER_ID
    monitoring.use_tool_id(tool, "test")
    monitoring.register_callback(tool, monitoring.events.INSTRUCTION, note)
    monitoring.set_events(tool, monitoring.events.INSTRUCTION)
    try:
        exec(compile(source, "p.py", "exec"), {})
    finally:
        monitoring.free_tool_id(tool)
    return found


def test_every_instruction_that_the_host_runs_is_seen():
    source = """\
from contextlib import suppress
def values(*items):
    for index, item in enumerate(items):
        match item:
            case [first, *rest] if rest: yield f"{first!r:>4}", {index: rest}
            case None: continue
            case _:
                with suppress(TypeError): yield -item if 0 < item < 5 else [n for n in "ab"]
    try: yield 1 / 0
    except* ZeroDivisionError: del item
def outer():
    yield from values([1, 2], None, 3, "x", 9)
    while True: yield
x = outer()
for _ in range(6): next(x)
with suppress(KeyError): x.throw(KeyError)
"""
    opcodes = named(record(source, "opcodes"), "opcode")
    first = next(event for event in opcodes if event["opname"] == "POP_TOP")["offset"]
    # The host reports nothing until a frame has started, and never RESUME.
    seen = [e for e in opcodes if e["offset"] > first and e["opname"] != "RESUME"]
    assert [(e["name"], e["offset"]) for e in seen] == host_instructions(source)
