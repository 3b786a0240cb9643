package runtimetest

// Fixtures is the Python that the rules use. It needs only generators and classes,
// and imports a module only in the functions that use it.
const Fixtures = `
log = []

def events():
    global log
    taken, log = log, []
    return taken

def show(o):
    return repr(o)

def arguments(*args):
    return args

def fail(*args):
    raise KeyError("failed")

def thrown():
    return KeyError("thrown")

def caught(action):
    try:
        action()
    except BaseException as exc:
        return exc

def raised():
    return caught(fail)

class Thing:
    def __init__(self, name="thing"):
        self.name = name
    def __repr__(self):
        return "<" + self.name + ">"
    def __str__(self):
        return self.name
    def echo(self, value):
        return value

class Noisy(Thing):
    def __del__(self):
        log.append(self.name)

class Awkward:
    broken = property(fail)
    absent = property(lambda self: self.missing)
    __repr__ = fail
    def __init__(self):
        self.own = self.__await__ = self.__aiter__ = self.__anext__ = self.__next__ = arguments

class Slots:
    def __await__(self):
        return "await"
    def __aiter__(self):
        return "aiter"
    def __anext__(self):
        return "anext"
    def __next__(self):
        raise StopIteration("result")
    def __iter__(self):
        return 7

class Indexed:
    def __getitem__(self, index):
        return "item"

class Broken(Exception):
    def __init__(self):
        fail()

class Done(StopIteration):
    value = "overridden"

def chain(*links):
    for index in range(len(links) - 1):
        links[index].__context__ = links[index + 1]

def plain():
    return (yield 1)

def echoing():
    value = None
    while True:
        value = yield value

def guarded():
    try:
        yield 1
    except KeyError:
        yield "caught"

def stubborn():
    while True:
        try:
            yield 1
        except GeneratorExit:
            log.append("finalized")

def leaks_stop():
    yield 1
    raise StopIteration

def delegating(delegate):
    yield from delegate

def holding(held):
    yield 1

def cluttered():
    first = Noisy("first variable")
    last = Noisy("last variable")
    [Noisy("bottom of the stack"), Noisy("top of the stack"), (yield 1)]

def names_of(tb):
    return [] if tb is None else [tb.tb_frame.f_code.co_name] + names_of(tb.tb_next)

def held_in(frame):
    return frame.f_locals["held"]

def context_of(action):
    def inside():
        yield caught(action)
    try:
        fail()
    except KeyError:
        return next(inside()).__context__

def send_too_early():
    plain().send(1)

def send_too_late():
    gen = plain()
    gen.close()
    gen.send(None)

def watch_weakly(o):
    import weakref
    return weakref.ref(o, lambda ref: log.append(("callback", ref())))

def watch_audits():
    import sys
    def hook(event, args):
        if event == "runtimetest":
            log.append(args)
            fail()
    sys.addaudithook(hook)

def watch_unraisable():
    import sys
    def hook(info):
        sys.unraisablehook = usual
        log.append((info.exc_value, info.err_msg))
    usual, sys.unraisablehook = sys.unraisablehook, hook

def watch_warnings(action):
    import warnings
    def showwarning(message, *rest):
        warnings.showwarning = usual
        log.append(message)
    warnings.simplefilter(action)
    if action == "always":
        usual, warnings.showwarning = warnings.showwarning, showwarning
`

// AsyncFixtures is for the few rules that need coroutines or async generators.
const AsyncFixtures = `
import sys

async def coroutine():
    pass

async def async_generator():
    yield 1

def origin():
    def make():
        return coroutine()
    sys.set_coroutine_origin_tracking_depth(2)
    coro = make()
    sys.set_coroutine_origin_tracking_depth(0)
    coro.close()
    return [entry[2] for entry in coro.cr_origin]

def track_origins(depth):
    sys.set_coroutine_origin_tracking_depth(depth)

def set_firstiter(hook):
    sys.set_asyncgen_hooks(firstiter=hook)

def set_finalizer(hook):
    sys.set_asyncgen_hooks(finalizer=hook)

def drop_twice():
    saved = []
    sys.set_asyncgen_hooks(finalizer=saved.append)
    agen = async_generator()
    try:
        agen.asend(None).send(None)
    except StopIteration:
        pass
    sys.set_asyncgen_hooks(finalizer=None)
    del agen
    saves = [(len(saved), saved[0].ag_suspended)]
    saved.pop()
    return saves + [len(saved)]
`
