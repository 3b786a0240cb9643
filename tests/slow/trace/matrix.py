"""Small programs over kind, body, state and operation, for comparing C lines with gcov's."""

from itertools import product
from textwrap import indent

from attrs import frozen

PRELUDE = """\
import sys, warnings
warnings.simplefilter("ignore")
sys.unraisablehook = lambda unraisable: None

class Pause:
    done = False
    def __await__(self): return self
    def __iter__(self): return self
    def __next__(self):
        if self.done: raise StopIteration("resumed")
        self.done = True
    def send(self, value): return self.__next__()

class Full(Pause):
    def throw(self, *args): return "caught"
    def close(self): pass

class Failing(Pause):
    def throw(self, *args): raise KeyError
    def close(self): raise KeyError

class Broken(Pause):
    def __getattr__(self, name): raise KeyError

class Gives:
    def __init__(self, value): self.value = value
    def __await__(self): return self.value

def attempt(call, *args):
    try: return call(*args)
    except BaseException: pass

def drive(awaitable):
    attempt(awaitable.send, None)
    attempt(awaitable.send, None)
    attempt(awaitable.send, None)

def fail(*args): raise KeyError

def inner_gen():
    try: yield 1
    except KeyError: return 7

async def inner_coro():
    try: await Pause()
    except KeyError: return 7

def failing_gen():
    try: yield 1
    finally: raise KeyError

async def failing_coro():
    try: await Pause()
    finally: raise KeyError

async def inner_agen():
    yield 1
    await Pause()

def marked():
    yield
marked.__code__ = marked.__code__.replace(co_flags=marked.__code__.co_flags | 0x100)
"""


@frozen
class Kind:
    """How each thing is written for one kind of object."""

    define: str
    stop: str
    """Suspends the frame."""
    over: str
    """Delegates to what follows."""
    child: str
    """What ends the names of the prelude's `inner_` and `failing_` functions that it can use."""
    a_list: str
    leave: str
    reenter: str
    step: str = "attempt(g.send, None)"


KINDS = {
    "gen": Kind(
        define="def",
        stop="yield 1",
        over="yield from",
        child="gen",
        a_list="[1]",
        leave="return 7",
        reenter="attempt(g.send, None); attempt(g.close); g.gi_running",
    ),
    "coro": Kind(
        define="async def",
        stop="await Pause()",
        over="await",
        child="coro",
        a_list="Gives(iter([1]))",
        leave="return 7",
        reenter="attempt(g.send, None); attempt(g.close); g.cr_running",
    ),
    "agen": Kind(
        define="async def",
        stop="yield 1",
        over="await",
        child="coro",
        a_list="Gives(iter([1]))",
        leave="return",
        reenter="drive(g.asend(None)); drive(g.aclose()); drive(g.athrow(KeyError))",
        step="attempt(g.asend(None).send, None)",
    ),
}


def bodies_of(kind):
    stop, over = kind.stop, kind.over
    bodies = {
        "bare": stop,
        "twice": f"{stop}\n{stop}",
        "finally": f"try: {stop}\nfinally: pass",
        "stubborn": f"try: {stop}\nexcept BaseException: {stop}",
        "returns": f"try: {stop}\nexcept BaseException: {kind.leave}\n{kind.leave}",
        "raises": f"try: {stop}\nfinally: raise ValueError",
        "raises_stop": f"try: {stop}\nfinally: raise StopIteration",
        "pauses_in_finally": f"try: {stop}\nfinally: {over} Pause()",
        "pauses_then_stops": f"try: {stop}\nfinally:\n    {over} Pause()\n    {stop}",
        "reenters": f"{kind.reenter}\n{stop}",
        "over_own": f"{over} inner_{kind.child}()\n{stop}",
        "over_own_failing": f"{over} failing_{kind.child}()\n{stop}",
        "over_list": f"{over} {kind.a_list}\n{stop}",
        "pauses_twice": f"try: {stop}\nfinally:\n    {over} Pause()\n    {over} Pause()",
        "over_plain": f"{over} Pause()\n{stop}",
        "over_full": f"{over} Full()\n{stop}",
        "over_failing": f"{over} Failing()\n{stop}",
        "over_broken": f"{over} Broken()\n{stop}",
    }
    if over != "await":
        return bodies
    return bodies | {
        "awaits_number": f"await 1\n{stop}",
        "awaits_marked": f"await marked()\n{stop}",
        "awaits_gives_number": f"await Gives(1)\n{stop}",
        "awaits_gives_coroutine": f"await Gives(inner_coro())\n{stop}",
        "awaits_wrapper": f"await Gives(inner_coro().__await__())\n{stop}",
        "awaits_aclose": f"a = inner_agen()\nawait a.asend(None)\nawait a.aclose()\n{stop}",
        "async_for": f"async for _ in inner_agen(): {stop}",
    }


STEPS_TO_STATE = {"created": 0, "suspended": 1, "finished": 4}
SHARED_OPERATIONS = {
    "drop": "",
    "names": "repr(g); g.__name__ = g.__name__; g.__qualname__ = g.__qualname__",
    "bad_names": "attempt(setattr, g, '__name__', 1); attempt(delattr, g, '__qualname__')",
}
DIRECT_OPERATIONS = {
    "send_none": "attempt(g.send, None)",
    "send_value": "attempt(g.send, 1)",
    "close": "attempt(g.close)",
    "throw_class": "attempt(g.throw, KeyError)",
    "throw_instance": "attempt(g.throw, KeyError())",
    "throw_exit": "attempt(g.throw, GeneratorExit)",
    "throw_stop": "attempt(g.throw, StopIteration(1))",
    "throw_nothing": "attempt(g.throw)",
    "throw_number": "attempt(g.throw, 1)",
    "throw_two": "attempt(g.throw, KeyError(), 1)",
    "throw_three": "attempt(g.throw, KeyError, 1, None)",
    "throw_bad_traceback": "attempt(g.throw, KeyError, 1, 2)",
    "throw_deprecated": "warnings.simplefilter('error'); attempt(g.throw, KeyError, 1)",
}
AWAITABLES = {
    "anext": "g.__anext__()",
    "asend": "g.asend(1)",
    "athrow": "g.athrow(KeyError)",
    "athrow_nothing": "g.athrow()",
    "athrow_two": "g.athrow(KeyError, 1)",
    "aclose": "g.aclose()",
}
USES = {
    "drop": "",
    "drive": "drive(a)",
    "next": "attempt(next, a)",
    "send_value": "attempt(a.send, 1)",
    "throw": "attempt(a.throw, KeyError); attempt(a.throw, KeyError)",
    "close": "attempt(a.close); attempt(a.close)",
    "send_throw": "attempt(a.send, None); attempt(a.throw, KeyError)",
    "send_close": "attempt(a.send, None); attempt(a.close)",
}
OPERATIONS = {
    "gen": {
        **SHARED_OPERATIONS,
        **DIRECT_OPERATIONS,
        "next": "attempt(next, g)",
        "list": "attempt(list, g)",
        "inspect": "g.gi_frame, g.gi_code, g.gi_running, g.gi_suspended, g.gi_yieldfrom",
    },
    "coro": {
        **SHARED_OPERATIONS,
        **DIRECT_OPERATIONS,
        "wrapper_next": "attempt(next, g.__await__())",
        "wrapper_send": "attempt(g.__await__().send, None)",
        "wrapper_throw": "attempt(g.__await__().throw, KeyError)",
        "wrapper_close": "attempt(g.__await__().close)",
        "inspect": "g.cr_frame, g.cr_code, g.cr_running, g.cr_suspended, g.cr_await",
        "origin": "sys.set_coroutine_origin_tracking_depth(2); subject().close()",
    },
    "agen": {
        **SHARED_OPERATIONS,
        **{
            f"{awaitable}_{use}": f"a = {AWAITABLES[awaitable]}; {USES[use]}\ndel a"
            for awaitable, use in product(AWAITABLES, USES)
        },
        "inspect": "g.ag_frame, g.ag_code, g.ag_running, g.ag_suspended, g.ag_await",
        "hooks": f"sys.set_asyncgen_hooks(id, id); {KINDS['agen'].step}",
        **{
            f"{name}_failing_firstiter": f"sys.set_asyncgen_hooks(fail); attempt(lambda: {call})"
            for name, call in AWAITABLES.items()
        },
        "athrow_deprecated": "warnings.simplefilter('error'); attempt(g.athrow, KeyError, 1)",
        "aclose_twice": "drive(g.aclose()); drive(g.aclose())",
        "failing_finalizer": f"sys.set_asyncgen_hooks(id, fail); {KINDS['agen'].step}",
    },
}

# Each of these runs in a generator or coroutine, long enough for its opcodes to be specialized.
LOOPS = {
    "for": "for _ in source: yield",
    "for_break": "for _ in source: break\nyield",
    "yield_from": "yield from source",
    "genexpr": "yield from (item for item in source)",
    "await": "await Gives(iter(source))",
}
LOOP_SOURCES = {
    "empty": ["count(0)"] * 3,
    "one": ["count(1)"],
    "two": ["count(2)"],
    "many": ["count(5)"] * 2,
    "returns": ["count(3, 7)"] * 2,
    "raises": ["failing_gen()"] * 3,
    "finished": ["(used := count(3))", "used", "used"],
    "running": ["count(3)", "g"],
    "list_then_generators": ["[1, 2, 3]", "count(70)"],
    "text_then_generator": ["'abc'", "count(2)"],
    "longer_text_then_generator": ["'abcd'", "count(9)"],
    "generator_then_lists": ["count(3)", "[0] * 70", "count(70)"],
}
LOOP = """
def count(n, result=None):
    for i in range(n): yield i
    return result
{define} subject():
    for source in {sources}:
{body}
g = subject()
for _ in range(200): attempt(g.send, None)
del g
"""
# What only a statement outside genobject.c tells apart.
OTHERS = {
    "coro-clear_frames": """
async def subject(): g.cr_frame.clear()
g = subject(); attempt(g.send, None)
g = inner_coro(); g.cr_frame.clear(); g.send(None); attempt(g.cr_frame.clear)
del g
""",
    "coro-bad_async_for": """
class NoNext:
    def __aiter__(self): return 1
class BadNext:
    def __aiter__(self): return self
    def __anext__(self): return 1
class FailingNext(BadNext): __anext__ = fail
class FailingIter: __aiter__ = fail
class Vanishing(BadNext):
    def __aiter__(self): return self
    async def __anext__(self): Vanishing.__bases__ = (Pause,); del Vanishing.__anext__
async def subject(source):
    async for _ in source: pass
for source in 1, NoNext(), BadNext(), FailingNext(), FailingIter(), Vanishing():
    drive(subject(source))
""",
    "coro-bad_async_with": """
class BadEnter:
    def __aenter__(self): return 1
    def __aexit__(self, *args): return 1
class BadExit(BadEnter):
    async def __aenter__(self): pass
async def subject(manager):
    async with manager: pass
drive(subject(BadEnter())); drive(subject(BadExit()))
""",
    "coro-awaited_twice": """
async def subject(): await shared
shared = inner_coro(); shared.send(None); drive(subject())
del shared
""",
    "gen-bad_delegates": """
def subject(delegate): yield from delegate
drive(subject(1)); drive(subject(inner_coro()))
subject.__code__ = subject.__code__.replace(co_flags=subject.__code__.co_flags | 0x100)
drive(subject(inner_coro()))
""",
    "agen-raises_stop_async": """
async def subject():
    raise StopAsyncIteration
    yield
drive(subject().asend(None))
""",
    "coro-warning_fails": """
warnings.simplefilter("error"); inner_coro(); inner_agen().aclose()
""",
}


def programs():
    """Each program's source, by name."""
    found = {}
    for name, kind in KINDS.items():
        bodies, operations = bodies_of(kind), OPERATIONS[name]
        for body, state, operation in product(bodies, STEPS_TO_STATE, operations):
            steps = "; ".join([kind.step] * STEPS_TO_STATE[state])
            found[f"{name}-{body}-{state}-{operation}"] = (
                f"{PRELUDE}{kind.define} subject():\n{indent(bodies[body], '    ')}\n"
                f"g = subject()\n{steps}\n{operations[operation]}\ndel g\n"
            )
    return found | opcode_programs()


def opcode_programs():
    """The programs that are there for what lies outside genobject.c."""
    found = {}
    for loop, sources in product(LOOPS, LOOP_SOURCES):
        kind = "coro" if loop == "await" else "gen"
        found[f"{kind}-{loop}-{sources}"] = LOOP.format(
            define=KINDS[kind].define,
            sources=f"[{', '.join(LOOP_SOURCES[sources])}]",
            body=indent(LOOPS[loop], " " * 8),
        )
    return {name: PRELUDE + source for name, source in (found | OTHERS).items()}
