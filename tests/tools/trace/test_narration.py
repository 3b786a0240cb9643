"""The viewer says only what happens."""

import gc
import re
from textwrap import dedent

import pytest

from internal.scenarios.catalog import all_scenarios
from internal.trace.narration import narrate
from internal.trace.replay import Replay
from tests.tools.trace.claims import Step, Trace, verify
from tests.tools.trace.support import ROOT, record_in_isolation

SENTENCE_END = re.compile(r"(?<=\.) (?=The |It |This |Its |Now )")
# What no scenario does.
PROGRAMS = {
    "a frame is cleared": "def g(): yield\nx = g(); x.gi_frame.clear()",
    "tasks are cancelled": (ROOT / "examples/task_group.py").read_text(),
}
UNSTARTED = """
def unstarted():
    try: yield
    finally: pass
y = unstarted(); del y
"""
ASYNC_GENERATOR = """
async def ticks():
    try: yield 1
    finally: {}
def drive(awaitable):
    try: awaitable.send(None)
    except Exception: pass
x = ticks()
"""


def story(source, level="events", **options):
    """What is said at each event."""
    replay = Replay(record_in_isolation(dedent(source), level, views=True, **options))
    return [" ".join(narrate(replay, step)).strip() for step in range(len(replay.events))]


def claims_made(program):
    events = record_in_isolation(program, "lines", views=True)
    replay, trace = Replay(events), Trace(events)
    for index, event in enumerate(events):
        if event["event"] not in ("opcode", "c_line"):
            step, (headline, note) = Step(trace, index), narrate(replay, index)
            yield verify(step, "headline", headline)
            yield from [verify(step, "note", text) for text in SENTENCE_END.split(note) if text]


def check_claims(programs):
    """Verify all that is said of some programs, and return which sentences those were."""
    made, wrong = set(), {}
    for name, program in programs.items():
        if "addaudithook" in program:  # It could not be taken out of this process again.
            continue
        try:
            made.update(claims_made(program))
        except (AssertionError, AttributeError, TypeError) as error:  # The evidence is missing.
            wrong[name] = error
        gc.freeze()  # So that the next recording's collection skips what this one has loaded.
    assert wrong == {}
    return made


def test_every_sentence_is_true_in_a_sample_of_the_scenarios():
    """`tests/slow/trace` tries them all."""
    assert check_claims({s.name: s.program for s in list(all_scenarios())[::20]} | PROGRAMS)


@pytest.mark.parametrize(
    "note",
    [
        "It is closed now, which runs its frame so that it can clean up.",
        "Its cleanup may have to await, so it is handed to the finalizer hook, <function f>.",
        "It is closed now, so that its finally blocks run.",
    ],
)
def test_a_wrong_or_unknown_sentence_is_caught(note):
    finalize = Step(Trace(record_in_isolation(UNSTARTED, "lines")), 0).later("finalize")
    with pytest.raises(AssertionError):
        verify(finalize, "note", note)


def test_an_unstarted_generator_runs_no_cleanup():
    said = "unstarted#1 is dropped unfinished. It is closed now, and none of its code runs."
    assert said in story(UNSTARTED)


def test_an_unstarted_async_generator_was_not_waiting():
    said = "\n".join(story(ASYNC_GENERATOR.format("pass") + "drive(x.aclose())"))
    assert "GeneratorExit() is raised before its first line" in said
    assert "was waiting" not in said


def test_no_awaitable_closes_a_dropped_async_generator():
    said = story(ASYNC_GENERATOR.format("pass") + "drive(x.__anext__()); del x")
    dropped = next(index for index, text in enumerate(said) if "is dropped" in text)
    assert said[dropped + 1].startswith("The finalizer closes ticks#1.")


@pytest.mark.parametrize(
    ("cleanup", "outcome"),
    [("pass", "gives None."), ("yield 2", "fails with RuntimeError('async generator ignored")],
)
def test_aclose_has_an_outcome(cleanup, outcome):
    said = story(ASYNC_GENERATOR.format(cleanup) + "drive(x.__anext__()); drive(x.aclose())")
    assert any(text.startswith(f"Awaiting ticks#1.aclose() {outcome}") for text in said)


def test_a_trace_that_is_cut_short_foretells_nothing_that_the_whole_does_not():
    source = """
        def inner():
            try: yield
            finally: yield
        def outer(): yield from inner()
        x = outer(); next(x); del x
    """
    whole = story(source)
    for limit in range(1, len(whole) - 1):
        for short, full in zip(story(source, limit=limit)[:-1], whole, strict=False):
            if "goes from" not in short:  # It is not yet known to be only a mark.
                assert all(text.rstrip(".") in full for text in SENTENCE_END.split(short))
