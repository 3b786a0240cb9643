import sys
import warnings

warnings.simplefilter("ignore")
sys.unraisablehook = lambda u: print("unraisable", type(u.exc_value).__name__, u.exc_value)


class Pause:
    """An awaitable iterator that suspends once and has no throw or close."""

    done = False

    def __await__(self):
        return self

    def __iter__(self):
        return self

    def __next__(self):
        if self.done:
            raise StopIteration("resumed")
        self.done = True
        return "paused"

    def send(self, value):
        return self.__next__()


class Full(Pause):
    def throw(self, exc, *rest):
        print("delegate throw")
        return "delegate caught"

    def close(self):
        print("delegate close")


class Failing(Pause):
    def throw(self, exc, *rest):
        raise KeyError("from throw")

    def close(self):
        raise KeyError("from close")


def attempt(label, call, *args):
    try:
        print(label, "->", repr(call(*args)))
    except BaseException as exc:
        print(label, "!", type(exc).__name__, exc.args)


box = []


def subject():
    try:
        yield 1
    except BaseException:
        yield 1


def main():
    box.append(subject())
    attempt("start", box[0].send, None)
    attempt("op", box[0].close)
    box.clear()


main()
print("end")
