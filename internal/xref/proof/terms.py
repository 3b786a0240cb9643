"""The values that the proof computes with.

What is known is an `int` or a `str`, and NULL is 0. Anything else is a `Term`, which says where
the value came from. Two terms stand for the same value if they are equal.
"""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Self

from attrs import field, frozen

type Value = int | str | Term | tuple[Value, ...]

NULL = 0


class Unsupported(Exception):
    """Something that the proof cannot read. The function that has it is unproved."""


@frozen(cache_hash=True)
class Term:
    form: str
    """How it is written, with `{}` for each part that is shown."""
    parts: tuple[Value, ...] = ()
    """Those beyond the ones shown say when it was read or made."""
    never: tuple[Value, ...] = field(default=(), eq=False)
    """The constants that it cannot be."""
    among: tuple[int, ...] = field(default=(), eq=False)
    """For an enum, the values that it can have."""


class Number(int):
    """One that the mirror writes. Python does not take its 0 for NULL, as the C does."""


class Member(int):
    """A value of an enum, which is shown by its name."""

    name: str

    def __new__(cls, name: str, value: int) -> Self:
        member = super().__new__(cls, value)
        member.name = name
        return member


# The forms that are taken apart again.
NAME = "{!s}"
FIELD = "{}.{!s}"
TYPE = "Py_TYPE({})"
SUM = "<sum>"
TEXT = "<text>"


def name(text: str) -> Term:
    """An object or a function that has a name of its own, and so differs from every other."""
    return Term(NAME, (text,))


def an_object(form: str, *parts: Value) -> Term:
    """An unknown value that is not NULL."""
    return Term(form, parts, never=(NULL,))


NONE = name("None")
TSTATE = an_object("tstate")


def name_of(value: Value) -> str | None:
    return str(value.parts[0]) if isinstance(value, Term) and value.form == NAME else None


def is_constant(value: Value) -> bool:
    return not isinstance(value, Term) or value.form == NAME


def addends(value: Value) -> tuple[int, dict[Value, int]]:
    """A number or a pointer as a constant, and how many times it holds each unknown."""
    match value:
        case int():
            return value, {}
        case Term(form="<sum>", parts=(int(constant), tuple(unknowns), tuple(times))):
            return constant, {u: n for u, n in zip(unknowns, times, strict=True) if type(n) is int}
        case Term() if value.form != NAME:
            return 0, {value: 1}
    raise Unsupported(f"arithmetic on {show(value)}")


def add(a: Value, b: Value, times: int = 1) -> Value:
    """`a + b * times`, in a form that is the same however the sum was written."""
    (a_constant, a_unknowns), (b_constant, b_unknowns) = addends(a), addends(b)
    constant, total = a_constant + b_constant * times, Counter(a_unknowns)
    total.update({unknown: n * times for unknown, n in b_unknowns.items()})
    unknowns = sorted((unknown for unknown in total if total[unknown]), key=repr)
    if not unknowns:
        return constant
    if not constant and [total[unknown] for unknown in unknowns] == [1]:
        return unknowns[0]
    return Term(SUM, (constant, (*unknowns,), (*(total[unknown] for unknown in unknowns),)))


def join(pieces: Iterable[Value]) -> Value:
    """A string that is made of pieces, some of them unknown."""
    joined: list[Value] = []
    for piece in (part for whole in pieces for part in pieces_of(whole) if part != ""):
        piece = str(piece) if type(piece) in (int, Number) else piece
        if joined and isinstance(piece, str) and isinstance(joined[-1], str):
            joined[-1] += piece
        else:
            joined.append(piece)
    if len(joined) == 1 and isinstance(joined[0], str):
        return joined[0]
    return Term(TEXT, (*joined,), never=(NULL,))


def pieces_of(text: Value) -> tuple[Value, ...]:
    return text.parts if isinstance(text, Term) and text.form == TEXT else (text,)


def fill_in(format: Value, *arguments: Value) -> Value:
    """What `PyUnicode_FromFormat` makes."""
    pieces: list[Value] = []
    for piece in pieces_of(format):
        pieces += re.split(r"(%[.\d]*\w)", piece) if isinstance(piece, str) else [piece]
    holes = [n for n, piece in enumerate(pieces) if isinstance(piece, str) and piece[:1] == "%"]
    if len(holes) != len(arguments):
        raise Unsupported(f"{show(format)} with {len(arguments)} arguments")
    for hole, argument in zip(holes, arguments, strict=True):
        if pieces[hole] in ("%s", "%d"):
            pieces[hole] = argument
        elif pieces[hole] == "%R" and pieces_of(argument) != (argument,):  # a name, as a string
            pieces[hole] = join(("'", argument, "'"))
        else:
            pieces[hole] = Term("{!s} of {}", (pieces[hole], argument))
    return join(pieces)


def show(value: Value) -> str:
    match value:
        case tuple():
            return f"({', '.join(map(show, value))})"
        case Term(form="<sum>"):
            constant, unknowns = addends(value)
            shown = [show(u) if n == 1 else f"{n}*{show(u)}" for u, n in unknowns.items()]
            shown += [str(constant)] if constant else []
            return f"({' + '.join(shown)})".replace("+ -1*", "- ").replace("+ -", "- ")
        case Term(form="<text>"):
            inside = (p if isinstance(p, str) else f"{{{show(p)}}}" for p in value.parts)
            return f'f"{"".join(inside)}"'
        case Term():
            parts = iter(value.parts)
            return re.sub(r"{(!s)?}", lambda m: (str if m[1] else show)(next(parts)), value.form)
    return value.name if isinstance(value, Member) else repr(value)
