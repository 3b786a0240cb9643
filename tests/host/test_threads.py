import sys
from concurrent.futures import ThreadPoolExecutor
from threading import Event, Thread

import pytest

import vm
from tests.support.commands import genmirror_run


@vm.Mirror
def handling():
    try:
        raise KeyError("the generator's")
    except KeyError:
        while True:
            yield sys.exception()


def test_threads_resume_in_turn_and_each_keeps_its_own_exception():
    g, seen = handling(), []

    def resume(n):
        try:
            raise OSError(n)
        except OSError:
            seen.append((next(g).args, sys.exception().args))

    for n in range(4):
        thread = Thread(target=resume, args=[n])
        thread.start()
        thread.join()
    assert seen == [(("the generator's",), (n,)) for n in range(4)]


def test_a_second_thread_is_refused_and_the_state_is_intact():
    entered, release = Event(), Event()

    @vm.Mirror
    def waiting():
        entered.set()
        yield release.wait()
        yield "intact"

    g = waiting()
    with ThreadPoolExecutor() as pool:
        first = pool.submit(next, g)
        entered.wait()
        try:
            for operation in (g.__next__, g.close, lambda: g.throw(KeyError)):
                with pytest.raises(ValueError, match="generator already executing"):
                    operation()
        finally:
            release.set()
    assert (first.result(), next(g)) == (True, "intact")


def test_racing_threads_get_each_value_once():
    @vm.Mirror
    def relayed():
        yield from (n for n in range(20_000))

    def drain(g):
        values = []
        while True:
            try:
                values.append(next(g))
            except ValueError:
                continue
            except StopIteration:
                return values

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    try:
        with ThreadPoolExecutor() as pool:
            shares = list(pool.map(drain, [relayed()] * 3))
    finally:
        sys.setswitchinterval(interval)
    assert sorted(n for share in shares for n in share) == list(range(20_000))


def test_a_finished_thread_leaves_nothing_behind():
    program = """
        import gc, sys, threading
        def inner():
            yield len("shown")
        def outer():
            yield sum(inner())
        def use(count):
            for _ in range(count):
                thread = threading.Thread(target=lambda: next(outer()))
                thread.start()
                thread.join()
            return sys.getallocatedblocks()
        gc.disable()
        before = use(100)
        print((use(300) - before) // 100)
    """
    assert genmirror_run("-c", program).stdout in ("0\n", "-1\n")
