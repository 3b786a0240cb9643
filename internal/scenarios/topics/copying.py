"""Nothing that holds a frame can be copied or pickled, and trying does not disturb it."""

import copy
import pickle  # noqa: F401 (an operation's text uses it)

from internal.scenarios.steps import step
from internal.scenarios.topic import FINISH, RESUME, Topic, lines

topic = Topic("copying")


def plain():
    def subject():
        yield 1
        yield 2


def suspended(operation: str) -> str:
    return lines("g = subject()", RESUME, operation, FINISH)


topic.matrix(
    kinds=["gen", "coro", "wrapper", "agen"],
    bodies=[plain],
    states=[suspended],
    operations={
        "copy": "step(copy.copy(g))\nstep(copy.deepcopy(g))",
        "pickle": "step(pickle.dumps(g, 0))\nstep(pickle.dumps(g))",
    },
)


@topic.scenario("agen")
def awaitables_cannot_be_copied():
    async def subject():
        yield 1

    g = subject()
    for a in [g.asend(None), g.aclose()]:
        step(copy.copy(a))
        step(a.close())
