"""What a trace says about asyncio: which task starts, who cancels it, and which hook is called."""

import asyncio
import re
from textwrap import dedent

from internal.recorder.text import format_event
from tests.tools.trace.support import ROOT, genmirror, named, record_in_isolation, save

CANCELS = """
import asyncio
async def waits():
    await asyncio.Event().wait()
async def main():
    for _ in range({times}):
        task = asyncio.create_task(waits(), name="victim")
        await asyncio.sleep(0)
        assert task.cancel("why") is True
        await asyncio.wait([task])
        assert task.cancel() is False
asyncio.run(main())
"""


def said(source, *names, **options):
    """asyncio numbers its tasks through the whole process, so the numbers are left out."""
    events = named(record_in_isolation(dedent(source), "events", **options), *names)
    lines = (format_event({**event, "file": None, "depth": 0}) for event in events)
    return [re.sub(r"Task-\d+", "Task", line.lstrip("- ")) for line in lines]


def test_the_task_that_cancels_is_named_and_a_finished_task_is_not_cancelled():
    assert said(CANCELS.format(times=1), "task", "cancel") == [
        "task Task (main#1) starts",
        "task victim (waits#2) starts",
        "cancel victim (waits#2) by Task (main#1), in main",
    ]


def test_a_task_group_names_the_task_that_failed_and_a_timeout_names_itself():
    after = "a callback for the end of Task (failing#5)"
    assert said((ROOT / "examples/task_group.py").read_text(), "cancel") == [
        f"cancel Task (worker#4) by {after}, in TaskGroup._abort",
        f"cancel Task (main#1) by {after}, in TaskGroup._on_task_done",
        "cancel Task (main#1) by code outside any task, in Timeout._on_timeout",
    ]


def test_a_task_can_be_cancelled_before_it_starts_or_be_off_the_mirror():
    source = """
        import asyncio
        async def idle(): pass
        loop = asyncio.new_event_loop()
        tasks = [loop.create_task(idle(), name="ours")]
        tasks.append(loop.create_task(asyncio.sleep(9), name="c"))
        for task in tasks: task.cancel()
        loop.run_until_complete(asyncio.wait(tasks))
        loop.close()
    """
    assert said(source, "task", "cancel") == [
        "cancel ours (idle#1) by code outside any task, in <module>",
        "cancel c by code outside any task, in <module>",
        "task ours (idle#1) starts",
    ]


def test_only_a_tasks_own_coroutine_starts_it_and_no_method_of_a_subclass_runs():
    source = """
        import asyncio
        class Loud(asyncio.Task):
            def get_name(self): raise AssertionError
            get_coro = get_name
        async def inner(): pass
        async def outer(): await inner()
        async def main():
            await Loud(outer(), loop=asyncio.get_running_loop(), name="eager", eager_start=True)
        asyncio.run(main())
    """
    assert said(source, "task") == ["task Task (main#1) starts", "task eager (outer#2) starts"]


def test_cancel_is_heard_even_where_it_was_specialized_and_is_restored():
    original = vars(asyncio.Task)["cancel"]
    source = CANCELS.format(times=40).replace('task.cancel("why")', "asyncio.stop(task)")
    asyncio.stop = lambda task: task.cancel()  # It runs on the host, and outlives each trace.
    try:
        exec(source, {})
        assert [len(said(source, "cancel")) for _ in range(2)] == [40, 40]
    finally:
        del asyncio.stop
    assert vars(asyncio.Task)["cancel"] is original


def test_a_generator_can_start_while_asyncio_is_being_torn_down(tmp_path):
    source = """
        import asyncio
        def last(): yield "late"
        class Late:
            def __del__(self, last=last, print=print): print(*last())
        async def main(): pass
        asyncio.run(main())
        asyncio.late = Late()
    """
    ran = genmirror(tmp_path, "trace", "-o", "trace.txt", save(tmp_path, source))
    assert (ran.stdout, ran.stderr) == ("late\n", "")


def test_the_finalizer_hook_is_named_only_when_it_is_called():
    source = """
        import sys
        def keep(agen): print("called")
        sys.set_asyncgen_hooks(finalizer=keep)
        async def ticks(): yield
        for steps in 1, 2:
            agen = ticks()
            for _ in range(steps):
                try: agen.__anext__().send(None)
                except (StopIteration, StopAsyncIteration): pass
            del agen
    """
    assert said(source, "finalize", "output") == [
        "finalize ticks#1 (by the hook <function keep>)",
        "output 'called\\n'",
        "finalize ticks#2",
    ]
