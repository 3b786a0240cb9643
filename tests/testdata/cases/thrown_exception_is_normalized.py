"""Unusual exception classes, and exceptions that are being handled, given to throw()."""

import sys
import traceback
import warnings

warnings.simplefilter("ignore", DeprecationWarning)


def describe(error):
    if error is None:
        return None
    places = [entry.name for entry in traceback.extract_tb(error.__traceback__)]
    return repr(error)[:40], places, describe(error.__context__)


def handling():
    try:
        raise KeyError
    except KeyError as handled:
        try:
            yield handled
        except BaseException as thrown:
            yield describe(thrown)


def delegating():
    try:
        raise OSError
    except OSError:
        yield from handling()


def throw(*args):
    for make in handling, delegating:
        running = make()
        handled = next(running)
        print(running.throw(*args or [handled]))


print("the exception that the generator is handling, and then its caller's")
throw()
try:
    raise ValueError
except ValueError as error:
    throw(error)
    old_traceback = error.__traceback__

for answer in True, False, ZeroDivisionError:
    print("a metaclass that answers", answer)

    class Opinionated(type):
        def __subclasscheck__(cls, other, answer=answer):
            print(" asked under", sys._getframe(1).f_code.co_name, repr(sys.exception()))
            if answer is ZeroDivisionError:
                raise answer
            return answer

    class Odd(Exception, metaclass=Opinionated):
        pass

    throw(Odd)
    throw(Odd, Odd())

for second in KeyError(), "no exception":
    print("a class that is called twice, and then gives", repr(second))

    class Twice(Exception):
        def __new__(cls, *args, second=second):
            return second if args else KeyError()

    throw(Twice, None, old_traceback)
