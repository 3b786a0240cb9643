"""An exception that throw() or close() made, or that a delegate raised, goes when it is handled."""


class Loud(Exception):
    def __del__(self):
        print("freed")


def failing():
    try:
        yield
    finally:
        raise Loud


def catching(delegate):
    try:
        yield from delegate
    except Loud:
        pass
    print("handled")


for delegate, operation in (
    ([0], "throw(Loud)"),
    (failing(), "throw(OSError)"),
    (failing(), "close()"),
):
    g = catching(delegate)
    next(g)
    try:
        eval(f"g.{operation}")
    except StopIteration:
        pass
