"""A second thread that finds a generator running."""

import threading

from internal.scenarios.steps import repeat, step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import common

topic = Topic("threads")


def waits(inside):
    def subject():
        worker = threading.Thread(target=inside)
        worker.start()
        worker.join()
        yield 1


def running_elsewhere(subject, operation):
    def inside():
        operation(g)

    g = subject()
    repeat(lambda: g.send(None))


topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[waits],
    states=[running_elsewhere],
    operations={
        **common("send_none", "throw_class", "close"),
        "running": lambda g: step(lambda: g.gi_running),
    },
)
