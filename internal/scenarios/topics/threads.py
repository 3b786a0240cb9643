"""A second thread that finds a generator running."""

import threading

from internal.scenarios.topic import FINISH, Topic, common, lines

topic = Topic("threads")


def waits(inside):
    def subject():
        worker = threading.Thread(target=inside)
        worker.start()
        worker.join()
        yield 1


def running_elsewhere(operation: str) -> str:
    return lines("def inside():", f"    {operation}", "", "g = subject()", FINISH)


topic.matrix(
    kinds=["gen", "coro", "agen"],
    bodies=[waits],
    states=[running_elsewhere],
    operations={**common("send_none", "throw_class", "close"), "running": "step(g.gi_running)"},
)
