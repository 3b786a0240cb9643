"""The collector's view: a generator holds its variables, its stack and its exception itself."""

import gc
import types


class Thing:
    pass


def holder(variable, shared):
    try:
        raise KeyError
    except KeyError:
        for _ in [Thing()]:
            yield lambda: shared


def kinds(objects):
    return sorted(type(o).__name__ for o in objects if not isinstance(o, types.FrameType))


g = holder(Thing(), Thing())
next(g)
held = {type(o).__name__: o for o in gc.get_referents(g)}
print(sorted(held.keys() - {"frame", "NoneType"}))
for name in "tuple_iterator", "KeyError", "cell":
    print(name, kinds(gc.get_referrers(held[name])))
print(kinds(gc.get_referrers(g.gi_frame.f_locals["variable"])))
print(kinds(gc.get_referrers(g.gi_frame.f_locals["shared"])))
print(gc.get_referents([1], g, [2])[:: len(gc.get_referents(g)) + 1])


def catcher():
    try:
        yield
    except KeyError as error:
        yield kinds(gc.get_referrers(error))


next(g := catcher())
print(g.throw(KeyError()))
