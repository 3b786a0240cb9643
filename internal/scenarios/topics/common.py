"""The states and the operations that several topics' matrices use."""

from internal.scenarios.steps import repeat, step


# A state ends by running what is left, which shows where the operation left the frame.
def created(subject, operation):
    g = subject()
    operation(g)
    repeat(lambda: g.send(None))


def suspended(subject, operation):
    g = subject()
    step(lambda: g.send(None))
    operation(g)
    repeat(lambda: g.send(None))


def drop(g):
    del g


OPERATIONS = {
    "next": lambda g: step(lambda: next(g)),
    "send_none": lambda g: step(lambda: g.send(None)),
    "send_value": lambda g: step(lambda: g.send('sent')),
    "throw_class": lambda g: step(lambda: g.throw(KeyError)),
    "throw_instance": lambda g: step(lambda: g.throw(KeyError('thrown'))),
    "throw_exit": lambda g: step(lambda: g.throw(GeneratorExit)),
    "throw_stop": lambda g: step(lambda: g.throw(StopIteration('thrown'))),
    "close": lambda g: step(lambda: g.close()),
    "exhaust": lambda g: repeat(lambda: g.send(None)),
    "del": drop,
}


def common(*names):
    return {name: OPERATIONS[name] for name in names}
