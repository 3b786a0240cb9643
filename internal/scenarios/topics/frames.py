"""The frame object: whose it is, clearing it, and what is left of it when its generator ends."""

import sys

from internal.scenarios.helpers import Noisy, caught
from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic

topic = Topic("frames")


def framed():
    def subject(at_start=None):
        if at_start:
            at_start()
        yield 1


def created(subject, operation):
    g = subject()
    frame = g.gi_frame
    operation(g, frame)
    repeat(lambda: g.send(None))


def running(subject, operation):
    def inside():
        operation(g, frame)

    g = subject(inside)
    frame = g.gi_frame
    repeat(lambda: g.send(None))


def suspended(subject, operation):
    g = subject()
    frame = g.gi_frame
    step(lambda: g.send(None))
    operation(g, frame)
    repeat(lambda: g.send(None))


def finished(subject, operation):
    g = subject()
    frame = g.gi_frame
    repeat(lambda: g.send(None))
    operation(g, frame)
    step(lambda: sorted(frame.f_locals))


def f_generator(g, frame):
    step(lambda: (frame.f_generator is g, frame.f_generator is None))


topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[framed],
    states=[created, running, suspended, finished],
    operations={"f_generator": f_generator, "clear": lambda g, frame: step(lambda: frame.clear())},
)


@topic.scenario("gen", "coro", "agen")
def running_frame_is_its_own():
    def look():
        frame = sys._getframe(1)
        print(" ", frame is g.gi_frame, frame.f_generator is g, sys._getframe().f_generator)

    def subject():
        look()
        yield 1
        look()

    g = subject()
    repeat(lambda: g.send(None))


@topic.scenario("gen", "coro", "agen")
def traceback_holds_its_frame():
    def subject():
        count = 1
        try:
            yield 1
        except KeyError as exc:
            seen.append(exc.__traceback__.tb_frame)
        count = 2
        yield 2

    seen = []
    g = subject()
    step(lambda: g.send(None))
    step(lambda: g.throw(KeyError))
    step(lambda: (seen[0] is g.gi_frame, seen[0].f_locals["count"]))
    step(lambda: g.close())


@topic.scenario("gen", "coro", "agen", tags=["finalization", "refcount"])
def frame_outlives_it():
    def subject(argument):
        yield 1

    g = subject(Noisy())
    frame = g.gi_frame
    step(lambda: g.send(None))
    del g
    step(lambda: (frame.f_generator, frame.f_back, sorted(frame.f_locals)))
    step(lambda: frame.clear())
    step(lambda: sorted(frame.f_locals))


@topic.scenario("gen", "coro")
def failed_frame_keeps_its_variables():
    def subject(count):
        yield 1
        raise KeyError("fatal")

    g = subject(7)
    g.send(None)
    frame = caught(lambda: g.send(None)).__traceback__.tb_next.tb_next.tb_frame
    step(lambda: (frame.f_code.co_name, frame.f_locals["count"], frame.f_back, g.gi_frame))
