"""Programs that use the whole language in frames that suspend. They use `prelude.py`'s names."""

from textwrap import dedent

from tests.mirror.differential.kinds import KINDS, define

# The bodies of functions. Each is run as a generator, a coroutine and an async generator.
ANY_KIND = {
    "operators": [
        """
        a, b = 7, (yield 2) or 3
        log(a + b, a - b, a * b, a / b, a // b, a % b, a ** b, a << b, a >> b, a & b, a | b, a ^ b)
        a += b; a -= (yield a) or 1; a *= b; a //= b; a %= 5; a **= b; a <<= 1; a |= 1; a ^= 2; a /= 2
        log(-a, +a, ~b, not a, a < b <= (yield a), a == b, a != b, a is b, a is not None, a in [b], a not in [])
        log(a and b, a or b, a if b else None, 0 if a is None else 1, 0 if a is not None else 1)
        """,
        """
        x = [0, 1, 2, 3, 4]
        x[(yield 0)] = x[1 : (yield 1)]; x[2 : (yield 2)] = x[::2]; x[0] += 5; x[len(x) :] += [9]
        del x[0], x[1 : len(x)]
        log(x, x[:: len(x)], x[(yield 3) :], x[1:2])
        """,
        "o = having(); o.a = yield 1; o.a += (yield 2); log(o.a); del o.a; o.a",
        "1 / ((yield 1) and 0)",
        "[] @ (yield 1)",
        "-str((yield 1))",
        '(yield 1) < "a"',
        "1 in (yield 1)",
        "not having(__bool__=lambda self: 2)",
        "[][(yield 1)]",
        "((yield 1)).missing",
        "((yield 1)).real = 2",
        "del ((yield 1)).real",
        "x = (); x[: (yield 1)] = ()",
        "log(1 if having(__eq__=lambda *_: having(__bool__=lambda _: fail())) == 1 else 2)",
        "log(having(__add__=lambda *_: stack(), x=property(lambda _: stack())) + 1)",
    ],
    "containers": [
        """
        a, (b, *c, d), *e = 1, (2, (yield 1), 4, 5)
        a, b = b, a; a, b, c = c, a, b
        log([a, *c * [0], (yield 2)], (*e, (yield 3)), {d, *e, (yield 4)}, {1: (yield 5), **{2: 3}, d: (yield 6)})
        """,
        "a, b = yield 1",
        "a, b = [(yield 1)]",
        "a, b = [1, 2, (yield 1)]",
        "a, *b, c = [(yield 1)]",
        "a, b = child()",
        "a, b, c = child()",
        "[*(yield 1)]",
        "{*(yield 1)}",
        "{**(yield 1)}",
        "{[]: (yield 1)}",
        "{[(yield 1)]}",
        "log([*child()], sum(map(len, child())), list(zip(child(), child())))",
    ],
    "calls": [
        """
        def show(*args, **keywords): return args, keywords
        log(show(), show(1, (yield 1)), show(1, k=(yield 2)), show(*[1], (yield 3), **{"a": 1}, b=2))
        log("a,b".split(",", maxsplit=(yield 4)), "a".upper(), show(*"ab"), show(**{}), dict(function=1, frame=2))
        """,
        """
        def decorate(f): return log(f.__qualname__, f.__defaults__, f.__kwdefaults__, f.__annotations__, f)
        x = 1
        @decorate
        def inner(a: int = (yield 1), *, b: str = (yield 2)) -> x: return a, b, x
        log(inner(), (lambda y=(yield 3): (x, y))())
        """,
        'log(all(x for x in [1, 0]), any(x for x in [0, 1]), tuple(x for x in "ab"), list(x for x in "ab"))',
        "((yield 1))()",
        "len(1, (yield 1))",
        "len(x=(yield 1))",
        "len(*(yield 1))",
        "fail(1, *(yield 1))",
        "fail(*having(__iter__=lambda _: fail()))",
        "fail(*having(__iter__=lambda _: 1))",
        "having()(*(yield 1))",
        "fail(**(yield 1))",
        "fail(**{1: (yield 1)})",
        'fail(a=1, **{"a": (yield 1)})',
        "fail(*child(), **{})",
        "log(stack(), (lambda: stack())())",
        'warnings.warn("here"); (lambda: warnings.warn("caller", stacklevel=2))()',
    ],
    "variables": [
        """
        x = 1
        def bump(): nonlocal x; x += 1; return x
        log(x, bump(), (yield x), bump(), x); del x; yield 0; log(locals()); x
        """,
        """
        global made
        made = yield 1; log(made, globals()["made"]); del made; made
        """,
        """
        def outer():
            free = 1
            def inner():
                nonlocal free
                yield free; del free; yield locals(); yield free
            return inner()
        yield from outer()
        """,
        """
        a = b = c = 0; d, e = a, b; a = d; log(a); a, e = e, d
        for i in range(2): log(i)
        """,
        "x; x = 1",
        "del x",
        "x = 1; del x; yield 1; x",
        "lambda: x; del x",
        "global gone; del gone",
        "log((y := (yield 1)), y)",
        "x: int = yield 1; y: fail(); log(x)",
        "assert (yield 1) == 0",
        "assert not (yield 1), (yield 2)",
    ],
    "locals and eval": [
        """
        a = 1; b = yield 1; c = lambda: b
        log(locals(), vars(), dir(), locals() is locals(), [locals() for z in "z"], globals()["__name__"])
        locals()["a"] = 2; log(a); sys._getframe().f_locals["a"] = 3; log(a)
        """,
        """
        a = 1; yield 1
        log(eval("a"), eval("a", None), eval("a", None, None), eval("a", {"a": 2}), eval("a", None, {"a": 3}))
        log(eval("a", globals=None), eval("a", locals={"a": 4}), eval(*["a"]), eval("a", None, locals=None))
        exec("a = 5; b = 6; log(a, b, locals())"); log(a, locals())
        """,
        """
        a = 1
        log(list(map(eval, ["a"])), (lambda: sys._getframe(1).f_locals["a"])(), inspect.currentframe().f_lineno)
        """,
        "locals(1)",
        "vars(1)",
        "dir(1, 2)",
        "eval()",
        'eval("1", 2)',
        'eval("1", None, None, None)',
        'eval("1", None, globals=None)',
        'eval("1 +")',
        'exec("fail()")',
        "sys._getframe(10**6)",
        'sys._getframe("0")',
        "sys._getframe(0, 0)",
        "sys._getframe(depth=0)",
        "log(sys._getframe(-1).f_code.co_name, sys._getframe(1).f_code.co_name, sys._getframemodulename())",
    ],
    "loops": [
        """
        for i in range(4):
            if i == 1: continue
            for j in child():
                if (yield (i, j)) == 3: break
            else: log("no break")
        while i:
            i -= 1
            if (yield i) is None: break
        else: return i
        """,
        "for x in (yield 1): pass",
        "for x in having(__iter__=lambda s: s, __next__=lambda _: fail()): pass",
        "for x in having(__iter__=lambda s: s, __next__=lambda _: fail(StopIteration(1))): pass",
        'for x in having(__getitem__=lambda _, i: "ab"[i]): yield x',
        "for x in having(__iter__=lambda _: 1): pass",
        'for x in child("fail"): return (yield x)',
        "for x in (d := {1: 1}): d[(yield 1) + 1] = 1",
    ],
    "comprehensions": [
        """
        x = "outer"
        log([x for x in range(3) if x], {x for x in [1]}, {x: y for x in "ab" for y in range(2)}, x, (yield 1))
        log([f() for f in [lambda: x for x in range(2)]], [[y for y in range(x)] for x in range(3)], x)
        log([w := x for x in "ab"], w, locals())
        """,
        """
        x = 1
        try: [fail() for x in [(yield 1)]]
        finally: log(x, locals())
        """,
        """
        x = 1; keep = lambda: x
        log([(x, locals()) for x in [2]], [(lambda: x, locals()) for x in [3]], keep())
        """,
        """
        def enclosing(x):
            def inner(): yield [locals() for x in [2]], x, [(sys._getframe().f_locals["x"], lambda: x) for x in [3]]
            return inner()
        yield from enclosing(1)
        """,
        "g = (x * y for x in [1, (yield 1)] for y in range(2)); log(g, g.gi_frame.f_locals); yield from g",
        "(x for x in (yield 1))",
        "list(fail(StopIteration) for x in [1])",
        'g = (x for x in []); g.gi_frame.f_locals[".0"] = iter("ab"); log(list(g))',
    ],
    "strings": [
        """
        x = "é"
        log(f"{x}", f"{x!r}{(yield 1)!s:>4}{x!a}", f"{1.5:{(yield 2)}.{(yield 3)}f}", f"{x=}", "%s %r" % (x, x))
        log(t"a{x}b{(yield 4)!r:>{(yield 5)}}", t"", t"{x=}")
        """,
        'f"{(yield 1):bad}"',
        'f"{having(__format__=lambda *_: 1)}"',
        'f"{having(__repr__=lambda _: fail())!r}"',
    ],
    "match": [
        """
        class Point:
            __match_args__ = "x", "y"
            x, y = 1, 2
        for subject in 0, None, "s", [1], [1, 2, 3], (1, [2]), {"k": 1, "o": 2}, {"j": 1}, Point(), 2.5, {1}:
            match subject:
                case 0 | None: yield "literal"
                case str(s): yield s
                case [x] if (yield x) % 2: yield "guarded"
                case [1, [y]]: (yield y)
                case [first, *_, last]: (yield (first, last))
                case {"k": value, **rest}: (yield (value, rest))
                case Point(1, y=y) as point: yield (y, point)
                case float() | {}: (yield "either")
                case _: yield "other"
        """,
        """
        match (yield 1):
            case int(a, b): pass
        """,
        """
        match (yield 1):
            case len(): pass
        """,
        """
        match {1: 1, 2: 2}:
            case {sys.maxsize: a, sys.maxsize: b}: pass
        """,
    ],
    "exceptions": [
        """
        try:
            try: yield 1; fail()
            except (KeyError, ValueError): log("wrong")
            except OSError as error: log(error, sys.exception()); yield 2; raise KeyError from error
            else: log("else")
            finally: yield 3; log(sys.exception())
        except KeyError as error: yield 4; log(error)
        log(sys.exception(), locals())
        """,
        """
        for i in range(3):
            try:
                try: fail()
                finally:
                    yield i
                    if i == 0: continue
            except OSError:
                if i == 2: break
        try: return (yield "returning")
        finally: yield "finally"
        """,
        """
        try: fail()
        except OSError:
            try: yield 1; fail(KeyError)
            except KeyError: yield 2
            yield 3; raise
        """,
        """
        try: fail()
        except OSError as first:
            try: fail(KeyError)
            except KeyError: yield 1; raise first
        """,
        """
        try: fail()
        except (yield 1): pass
        """,
        """
        try: fail()
        except (OSError, "no class"): pass
        """,
        "raise",
        "raise (yield 1)",
        "raise int",
        "raise KeyError from (yield 1)",
        "raise KeyError from None",
        "raise KeyError from ValueError",
        "raise caught(KeyError())",
        "raise UnicodeDecodeError",
        'raise type("Odd", (Exception,), {"__new__": lambda cls: 1})',
        "raise StopIteration((yield 1))",
        "raise StopAsyncIteration((yield 1))",
        "raise GeneratorExit",
        "next(iter([]))",
    ],
    "except star": [
        """
        try: raise ExceptionGroup("all", [KeyError(1), ExceptionGroup("in", [OSError(2), ValueError(3)])])
        except* KeyError as group: yield 1; log(group, sys.exception())
        except* TypeError: log("wrong")
        except* OSError: yield 2; raise
        except* ValueError: yield 3; raise TypeError
        finally: log(sys.exception())
        """,
        """
        try: yield 1; fail()
        except* OSError as group: yield 2; log(group)
        else: log("else")
        log(sys.exception())
        """,
        """
        try: fail()
        except* OSError: yield 1; raise
        """,
        """
        try: fail()
        except* KeyError: pass
        """,
        """
        try: fail()
        except* ExceptionGroup: pass
        """,
        """
        try: raise type("Group", (ExceptionGroup,), {"split": lambda *_: log(stack())})("", [KeyError(), OSError()])
        except* KeyError: pass
        """,
    ],
    "with": [
        """
        with Manager() as a, Manager(swallow=True) as b:
            yield (a, b); fail()
        for i in range(3):
            with Manager():
                if (yield i) == 2: continue
                if i: return i
        """,
        "with Manager(): yield 1; fail()",
        "with Manager(error=KeyError): yield 1; fail()",
        "with Manager(error=KeyError): yield 1",
        "with Manager(swallow=having(__bool__=lambda _: fail(KeyError))): fail()",
        "with Manager() as (a, b): pass",
        "with (yield 1): pass",
        "with having(__enter__=id): pass",
        "with having(__exit__=id): pass",
        "with having(__aenter__=id, __aexit__=id): pass",
        "with having(__enter__=lambda _: fail(), __exit__=id): pass",
        "with having(__enter__=property(lambda _: fail()), __exit__=id): pass",
        "with having(__enter__=staticmethod(stack), __exit__=classmethod(log)) as s: log(s)",
        "with having(__enter__=None, __exit__=None): pass",
        'with memoryview(b"a") as view: yield view[0]',
    ],
    "classes": [
        """
        x = yield 1
        class Meta(type):
            def __new__(cls, *args, **keywords): return log(keywords, stack(), super().__new__(cls, *args))
        class Made(*[dict], metaclass=Meta, flag=(yield 2)):
            y: int = x
            z = [x for _ in "a"]
            def method(self): yield x, __class__
        log(Made.__qualname__, Made.__module__, Made.__annotations__, Made.z, list(Made().method()))
        """,
        """
        class Base:
            value = 1
            def name(self, *args): return "base", args
            @classmethod
            def kind(cls): return cls
        class Derived(Base):
            def walk(self):
                yield super().name(1), super().value, super().kind(), super(Derived, self).name(k := 2)
                yield super(Derived, self).value, super(), super(Derived), super(*[]), [super().value for _ in "a"]
                yield (lambda: self)(), super().name(*[1]), super().__class__
                yield super().missing
            def deleted(self): del self; yield super()
            def deleted_attribute(self): del self; yield super().value
            def static(): yield super()
            def wrong(self): self = 1; yield super().value
            def wrong_pair(self): yield super(1, self).value
            def emptied(self): nonlocal __class__; del __class__; yield super()
            def emptied_attribute(self): yield super().value
        for name in "walk deleted deleted_attribute wrong wrong_pair emptied emptied_attribute".split():
            try: [log(name, item) for item in getattr(Derived(), name)()]
            except Exception as error: log(error)
        yield from Derived.static()
        """,
        """
        class Early:
            def walk(self): nonlocal __class__; __class__ = 1; yield super()
        yield from Early().walk()
        """,
        """
        global super
        super = lambda *args: having(value=args)
        class Shadowed:
            def walk(self): yield super().value, super(1, 2).value
        yield from Shadowed().walk()
        """,
        "super()",
        '(yield from (lambda self, call=eval("super"): (yield call()))(1))',
        "class Broken((yield 1)): pass",
        "class Failing: fail()",
    ],
    "type parameters": [
        """
        def generic[T: int, U: (int, str) = str, *Ts = *tuple[int], **P = [int]](x: T = (yield 1)) -> U: yield T
        class Box[T](list[T]): pass
        type Alias[T] = list[T] | later
        type Plain = int
        later = None
        log(generic.__type_params__, generic.__annotations__, Box.__orig_bases__, Alias.__value__, Plain)
        yield from generic()
        """,
    ],
    "imports": [
        """
        import os.path, os.path as path
        from os import sep, path as again
        yield 1; log(os.__name__, path is again, sep)
        """,
        """
        global __builtins__
        for __builtins__ in {"__import__": lambda *args: log(args[0], args[2:])}, {}:
            def importing(): import a.b; yield; from . import c
            def naming(): yield len
            def defining():
                class Nothing: pass
                yield
            for function in importing, naming, defining:
                log(attempt(function()))
        """,
        "import no_such_module",
        "from os import no_such_name",
        "from . import sibling",
    ],
    "delegation": [
        'log((yield from child()), (yield from native["child"]()), (yield from Bare()))',
        """
        def outer(): return (yield from child()), (yield from "ab"), (yield from pause())
        log((yield from outer()))
        """,
        "done = child(); list(done); log((yield from done))",
        "started = child(); next(started); log((yield from started))",
        """
        @types.coroutine
        def marked(): return (yield from async_child()), (yield from native["async_child"]())
        async def user(): return await marked(), await native["pause"]()
        log((yield from user().__await__()))
        """,
        """
        def plain(it): yield from it
        for it in 1, async_child(), native["async_child"](), ticks():
            log(attempt(plain(it)))
        """,
        """
        def selfish(): yield from g
        g = selfish(); yield from g
        """,
    ],
    "lifetimes": [
        'a, b = Noisy("a"), Noisy("b"); yield 1; a = None; log("rebound"); yield 2; c = Noisy("c")',
        '[Noisy("first"), Noisy("second"), (yield 1), fail()]',
        'log(len([Noisy("operand")]), (yield 1)); Noisy("discarded"); log("next"); yield Noisy("yielded"); log("last")',
        """
        for x in [Noisy("item")]: x = None; yield 1
        log("after")
        """,
        """
        try: fail(KeyError(Noisy("in error")))
        except KeyError: yield 1
        log("handled")
        """,
        """
        try: yield 1
        finally: yield from child()
        """,
        """
        try: fail()
        except OSError as error: global kept; kept = error
        for x in child(): yield x
        """,
        """
        def take(x, y=None): del x; log("taken")
        take(Noisy("argument")); take(x=Noisy("keyword")); take(*[Noisy("starred")]); log("called")
        o = having(take=lambda self, x: (x := None, log("taken"))); o.take(Noisy("to method")); o.take(x=Noisy())
        having(take=lambda self: (self := None, log("taken")), __del__=lambda _: log("self freed")).take()
        """,
        '(lambda *args: None)(Noisy("a"), Noisy("b")); log("after")',
        'max(Noisy("a"), Noisy("b"), key=bool) and log("after")',
        'isinstance(Noisy("a"), Noisy("b"))',
        'Noisy("left") + Noisy("right")',
        'having(__add__=lambda *_: 0, __del__=lambda _: log("left")) + Noisy("right")',
        'log(Noisy("a"), Noisy("b").missing)',
        'x = Noisy("cell"); keep = lambda: x; y = Noisy("plain"); yield 1',
        'return Noisy("returned")',
        "[having(__del__=lambda _: log(stack())), (yield 1), fail()]",
        'for x in child("yield"): yield 1; fail()',
        "log(async_child(), fail())",
        'with having(__enter__=id, __exit__=lambda *_: 0, __del__=lambda _: log("freed")): pass',
    ],
}

# The bodies of functions that only a coroutine or an async generator may have.
ASYNC_ONLY = {
    "async: await": [
        "await 1",
        "await child()",
        "await ticks()",
        "await having(__await__=lambda _: fail())",
        "await having(__await__=lambda _: 1)",
        "await having(__await__=None)",
        "await having(__await__=staticmethod(child))",
        "await having(__await__=lambda _: async_child())",
        'await having(__await__=lambda _: native["async_child"]())',
        "await having(__await__=lambda _: pause())",
        'await having(__await__=lambda _: native["pause"]())',
        'await type("x" * 200, (), {})()',
        "c = async_child(); await c; await c",
        'c = native["async_child"](); await c; await c',
        "c = async_child(); c.send(None); await c",
        'c = native["async_child"](); c.send(None); await c',
        "await g",
        'log([await pause(x) for x in "ab"], await anext(ticks(0), "default"), await anext(aiter(ticks())))',
    ],
    "async: for": [
        """
        async for x in ticks(3):
            if x == 1: continue
            async for y in native["ticks"](): break
        else: log("else")
        log([x async for x in ticks()], {x: [y async for y in ticks(1)] async for x in ticks(1)})
        async for x in (await pause(y) async for y in ticks()): log(x)
        """,
        "async for x in 1: pass",
        "async for x in having(__aiter__=lambda _: fail()): pass",
        "async for x in having(__aiter__=lambda _: 1): pass",
        "async for x in having(__aiter__=lambda s: s, __anext__=lambda _: 1): pass",
        "async for x in having(__aiter__=lambda s: s, __anext__=lambda _: fail()): pass",
        "async for x in having(__aiter__=lambda s: s, __anext__=lambda _: fail(StopAsyncIteration)): pass",
        "async for x in having(__aiter__=lambda s: s, __anext__=lambda _: Await(Full(OSError))): pass",
        "async for x in having(__aiter__=lambda s: s, __anext__=lambda _: having(__await__=lambda _: fail())): pass",
        "async for x in (o := having(__aiter__=lambda s: s, __anext__=lambda _: pause())): del type(o).__anext__",
        "async for x in ticks(): fail(StopAsyncIteration)",
        "(x async for x in 1)",
    ],
    "async: with": [
        """
        async with Manager() as a, Manager(swallow=True):
            log(a); await pause(); fail()
        for i in range(2):
            async with Manager():
                if i: return i
        """,
        "async with Manager(): fail()",
        "async with Manager(error=KeyError): fail()",
        "async with 1: pass",
        "async with having(__aenter__=id): pass",
        "async with having(__enter__=id, __exit__=id): pass",
        "async with having(__aenter__=lambda _: 1, __aexit__=id): pass",
        "async with having(__aenter__=lambda _: having(__await__=lambda _: 1), __aexit__=id): pass",
        "async with having(__aenter__=lambda _: pause(), __aexit__=lambda *_: 1): pass",
        "async with having(__aenter__=lambda _: pause(), __aexit__=lambda *_: 1): fail()",
    ],
}

# Modules that await outside any function. Each is run with each of `NAMESPACES` as its locals.
TOP_LEVEL = {
    "top level: names": [
        """
        x = 1; y: int = await pause(x); log(x, y, locals() is ns, vars() is ns, dir(), eval("y"))
        del x; from os.path import *; log(join("a", "b")); x
        """,
        """
        def f(): return "global"
        class C[T]: z: int = 1
        log([(a, sorted(locals()) == sorted(sys._getframe().f_locals)) for a in [await pause()]], f(), C)
        exec("made = 1"); log(made, sys._getframe().f_locals is ns)
        """,
        'a = "outer"; log([(locals(), dict(sys._getframe().f_locals), eval("a")) for a in [await pause()]], a)',
        """
        from __future__ import annotations
        x: undefined = await pause(); log(__annotations__); exec("y: unknown"); log(__annotations__)
        """,
        """
        async with Manager() as m:
            async for t in ticks(): log(m, t)
        """,
        "await pause(); del missing",
        "await pause(); from sys import no_such_name",
        'await pause(); global shared; shared = 1; log(shared, "shared" in globals())',
        'await pause(); sys._getframe().f_locals["new"] = 1; log(new); fail()',
    ],
}

NAMESPACES = ["globals()", "{}", "__import__('collections').UserDict()"]


def at_top_level(body, namespace):
    source = dedent(body).strip()
    return f"ns = {namespace}\nf = lambda: eval(top_level({source!r}), globals(), ns)"


# By title, sources that each define `f`, whose call makes something to drive.
PROGRAMS = {}
for kinds, sections in (KINDS, ANY_KIND), (KINDS[1:], ASYNC_ONLY):
    for title, bodies in sections.items():
        PROGRAMS[title] = [define(kind, body) for body in bodies for kind in kinds]
for title, bodies in TOP_LEVEL.items():
    PROGRAMS[title] = [at_top_level(body, namespace) for body in bodies for namespace in NAMESPACES]
