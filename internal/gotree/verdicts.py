"""Judges one citation against the index."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from functools import cache
from pathlib import PurePath

from attrs import frozen

from internal import pin
from internal.cpython.index import GENOBJECT, CFile, Kind, Symbol
from internal.gotree.citations import Citation, definition, holds
from internal.gotree.hints import find_hint
from internal.gotree.source import GoFile
from internal.spelling import TYPO, bare, likeness, near_misses
from internal.wording import listing

NEARBY = 3
"""A citation may be this many lines from the call, the hint or the heading that it means."""


class Verdict(StrEnum):
    INSIDE = "inside"
    """The line is within the thing that it names."""
    CALL_SITE = "call-site"
    """The line calls the thing that it names, or puts it in a table."""
    NO_LINE = "no-line"
    LINE_ONLY = "line-only"
    FILE_ONLY = "file-only"
    MENTIONED = "mentioned"
    """It names a field, a label or the like, which has no span to check."""
    UNCHECKED = "unchecked"
    """The file does not define what it names, and may use it on lines that are not indexed."""
    OUTSIDE = "outside"
    MOVED = "moved"
    """The line is within the thing that it names, but its anchors show that the C has moved."""
    HINT_ELSEWHERE = "hint-elsewhere"
    UNKNOWN_SYMBOL = "unknown-symbol"
    NO_SUCH_LINE = "no-such-line"

    @property
    def is_wrong(self) -> bool:
        return self in (
            self.OUTSIDE,
            self.MOVED,
            self.HINT_ELSEWHERE,
            self.UNKNOWN_SYMBOL,
            self.NO_SUCH_LINE,
        )


@frozen
class Judgement:
    verdict: Verdict
    message: str | None = None
    """What is wrong, or could not be checked."""
    fix: int | None = None
    """The line that it should cite, when there is no doubt."""
    suggestion: Symbol | None = None


def judge(citation: Citation, file: GoFile) -> Judgement:
    c, lines, names = citation.c, citation.c_lines, citation.names + citation.related
    is_defined = bool(names and definition(c, names[0]))
    unknown = unknown_name(citation)
    if lines and is_defined and not unknown:
        return judge_lines(citation, file)
    if beyond := [line for line in lines if not 1 <= line <= c.line_count]:
        message = f"there is no line {beyond[0]}: {short_name(c)} has {c.line_count} lines"
        return Judgement(Verdict.NO_SUCH_LINE, message)
    if unknown:
        return judge_unknown(unknown, citation, file)
    if names:
        return Judgement(Verdict.NO_LINE if is_defined else Verdict.MENTIONED)
    return Judgement(Verdict.LINE_ONLY if lines else Verdict.FILE_ONLY)


def named_in(citation: Citation) -> list[Symbol]:
    found = (definition(citation.c, name) for name in citation.names + citation.related)
    return list(dict.fromkeys(filter(None, found)))


def judge_lines(citation: Citation, file: GoFile) -> Judgement:
    """The citation gives lines, and names something that its C file defines."""
    c, named = citation.c, named_in(citation)
    stray = [line for line in citation.c_lines if not any(holds(c, s, line) for s in named)]
    if citation.has_moved and not stray:
        message = f"{named[0].name} has moved, going by its anchors; cite {citation.meant}"
        return Judgement(Verdict.MOVED, message, citation.meant)
    if not stray:
        return judge_hint(citation, named)
    holder = c.symbol_at(stray[0])
    calls = [n for s in named for n in c.mentions.get(s.name, ()) if holder and n in holder]
    is_in_caller = bool(calls) and holder in file.cited.get(file.declaration_at(citation.line), ())
    if any(map(citation.is_call_of, named)) or (is_in_caller and is_near(citation, calls)):
        return Judgement(Verdict.CALL_SITE)
    may_be_call = is_in_caller or is_near(citation, calls)
    advice, fix = advise(citation, named, holder, calls if may_be_call else ())
    place = f", in {holder.name}" if holder else ""
    message = f"line {stray[0]} is outside {spans(named)}{place}; {advice}"
    return Judgement(Verdict.OUTSIDE, message, fix)


def advise(
    citation: Citation, named: Sequence[Symbol], holder: Symbol | None, calls: Sequence[int]
) -> tuple[str, int | None]:
    """Advice on a stale citation, and the line to cite if there is no doubt.

    `calls` has the lines that call the symbol, if the citation may be meant for one of those.
    """
    if citation.has_moved:
        return f"cite {citation.meant}", citation.meant
    if len(named) > 1:
        return "ambiguous, as it names more than one symbol", None
    if len(citation.c_lines) > 1:
        return "ambiguous, as it gives more than one line", None
    hint, line = find_hint(citation, named), citation.meant or named[0].line
    if calls and not citation.meant and holder and (not hint or find_hint(citation, [holder])):
        return f"cite {listing(calls, 'or')} for the call, or {line} for the definition", None
    if hint:
        return f"cite {listing(hint.lines, 'or')}, for {listing(hint.names)}", only(hint.lines)
    return f"cite {line}", line


def judge_hint(citation: Citation, named: Sequence[Symbol]) -> Judgement:
    """Check that the hint is near the cited line. If that is a heading, it may be anywhere."""
    hint = find_hint(citation, named)
    pieces = [*named, *(citation.c.symbols[op] for symbol in named for op in symbol.made_of)]
    if hint is None or is_near(citation, [*hint.lines, *(piece.line for piece in pieces)]):
        return Judgement(Verdict.INSIDE)
    message = (
        f"{named[0].name} has {listing(hint.names)} at {listing(hint.lines)}, "
        f"not at {citation.c_lines[0]}"
    )
    is_sure = hint.is_code and len(citation.c_lines) == 1
    return Judgement(Verdict.HINT_ELSEWHERE, message, only(hint.lines) if is_sure else None)


def is_near(citation: Citation, lines: Iterable[int]) -> bool:
    first, last = min(citation.c_lines), max(citation.c_lines)
    return any(first - NEARBY <= line <= last + NEARBY for line in lines)


def only(lines: Sequence[int]) -> int | None:
    return lines[0] if len(lines) == 1 else None


def unknown_name(citation: Citation) -> str | None:
    """A related name may be in another file, so it counts only if it looks like a typo."""
    c = citation.c
    for name in citation.names + citation.related:
        if definition(c, name) or name in c.mentions:
            continue
        if name in citation.names:
            return name
        if is_indexed(citation) and any(likeness(name, other) >= TYPO for other in c.symbols):
            return name
    return None


def is_indexed(citation: Citation) -> bool:
    """Whether the index has every name on the cited lines, as it has inside the perimeter."""
    c, lines = citation.c, citation.c_lines
    return c.path == GENOBJECT or any(line in c.fingerprints for line in lines)


def judge_unknown(name: str, citation: Citation, file: GoFile) -> Judgement:
    c_file = f"{pin.VERSION}'s {short_name(citation.c)}"
    if citation.c.path == GENOBJECT:
        verdict, message = Verdict.UNKNOWN_SYMBOL, f"{name} is not in {c_file}"
    elif is_indexed(citation):
        verdict = Verdict.UNKNOWN_SYMBOL
        message = f"{name} is not defined in {c_file}, or used at line {citation.c_lines[0]}"
    else:
        verdict, message = Verdict.UNCHECKED, f"unchecked: {name} is not defined in {c_file}"
    elsewhere = (definition(other, name) for other in file.index.files.values())
    if suggestion := next((s for s in elsewhere if s and s.kind is not Kind.USE), None):
        message += f"; it is at {suggestion.file}:{suggestion.line}"
    elif suggestion := nearest_name(name, citation.c):
        message += f"; did you mean {suggestion.name} (line {suggestion.line})?"
    elif citation.c_lines and (suggestion := citation.c.symbol_at(citation.c_lines[0])):
        message += f"; line {citation.c_lines[0]} is in {suggestion.name}"
    return Judgement(verdict, message, suggestion=suggestion)


@cache
def nearest_name(name: str, c: CFile) -> Symbol | None:
    near = near_misses(name, c.symbols)
    if not near:
        return None
    # `gen_name` is far more likely `gen_get_name` than `make_gen`: prefer names with every word.
    words = set(name.casefold().split("_"))
    whole = [other for other in near if words <= set(other.casefold().split("_"))]
    is_typo = likeness(bare(name), bare(near[0])) >= TYPO
    return c.symbols[near[0] if is_typo or not whole else whole[0]]


def spans(symbols: Iterable[Symbol]) -> str:
    return listing(symbol.with_span for symbol in symbols)


def short_name(c: CFile) -> str:
    return PurePath(c.path).name
