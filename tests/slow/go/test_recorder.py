"""A recorded program behaves as it does on CPython, and what it leaves can be replayed."""

from pathlib import Path

import pytest

from internal.port.recordings import record_script
from tests.support.commands import ROOT, python

CASES = [
    "pending_signal_reaches_innermost",
    "close_releases_frame_references",
    "stack_seen_by_custom_delegate",
    "abandoned_loop_finalizes_generator",
]

THREADS = """\
import sys, threading
sys.setswitchinterval(1e-6)
def numbers():
    yield from range(2000)
shared, got = numbers(), []
def drain():
    while True:
        try:
            got.append(next(shared))
        except ValueError:
            pass
        except StopIteration:
            return
threads = [threading.Thread(target=drain) for _ in range(4)]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(sorted(got) == list(range(2000)))
"""

# Dropping the old name runs a finalizer in the middle of a function of the mirror.
FINALIZERS = """\
import gc, weakref
gc.disable()
def numbers(argument):
    yield argument
class Name(str):
    def __del__(self):
        print("finalized", next(gen))
gen = numbers(1)
gen.__name__ = Name()
gen.__name__ = "new"
class Thing: pass
thing = Thing()
seen, other = weakref.ref(thing), numbers(thing)
del thing
next(other)
other.close()
print(seen())
"""

# The first GeneratorExit is freed just before the second is made.
SHORT_LIVED = """\
def inner():
    try:
        yield
    finally:
        pass
def outer():
    yield from inner()
gen = outer()
next(gen)
try:
    gen.throw(GeneratorExit)
except GeneratorExit:
    pass
"""


@pytest.mark.parametrize(
    "source",
    [
        THREADS,
        FINALIZERS,
        *((ROOT / f"tests/testdata/cases/{name}.py").read_text() for name in CASES),
    ],
    ids=["threads", "finalizers", *CASES],
)
def test_recording_does_not_disturb_a_program(source, go, module, tmp_path, capfd):
    script = Path(tmp_path, "program.py")
    script.write_text(source)
    recorded, status = record_script(script)
    assert (status, *capfd.readouterr()) == python(script)
    assert recorded.left_out == 0
    (module / "replay/testdata/scenarios.txt").write_text(recorded.text)
    ran = go(module, "go", "test", "./replay")
    assert ran.returncode == 0, ran.stdout


def test_a_recording_does_not_depend_on_where_objects_are_allocated(tmp_path, monkeypatch):
    script = Path(tmp_path, "program.py")
    script.write_text(SHORT_LIVED)
    recordings = []
    for allocator in ("pymalloc", "malloc"):
        monkeypatch.setenv("PYTHONMALLOC", allocator)
        recordings.append(record_script(script))
    assert recordings[0] == recordings[1]
    thrown = [
        step for call in recordings[0][0].calls for step in call if step[2][:1] == ("EvalFrame",)
    ]
    assert len({step[2][-1] for step in thrown}) == 3  # nil, and two errors that never coexist
