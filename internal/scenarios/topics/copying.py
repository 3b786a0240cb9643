"""Nothing that holds a frame can be copied or pickled, and trying does not disturb it."""

import copy
import pickle

from internal.scenarios.steps import step
from internal.scenarios.topic import Topic
from internal.scenarios.topics.common import suspended

topic = Topic("copying")


def plain():
    def subject():
        yield 1
        yield 2


def copy_it(g):
    step(lambda: copy.copy(g))
    step(lambda: copy.deepcopy(g))


def pickle_it(g):
    step(lambda: pickle.dumps(g, 0))
    step(lambda: pickle.dumps(g))


topic.matrix(
    kinds=["gen", "coro", "wrapper", "agen"],
    bodies=[plain],
    states=[suspended],
    operations={"copy": copy_it, "pickle": pickle_it},
)


@topic.scenario("agen")
def awaitables_cannot_be_copied():
    async def subject():
        yield 1

    g = subject()
    for a in [g.asend(None), g.aclose()]:
        step(lambda: copy.copy(a))
        step(lambda: a.close())
