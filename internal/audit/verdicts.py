"""Judges one citation against the index."""

from enum import StrEnum

from attrs import frozen

from internal import pin
from internal.gotree.citations import Citation
from internal.xref.index import CFile, Symbol
from internal.xref.spelling import TYPO, bare, likeness, near_misses


class Verdict(StrEnum):
    INSIDE = "inside"
    """The line is within the thing that it names."""
    NO_LINE = "no-line"
    LINE_ONLY = "line-only"
    FILE_ONLY = "file-only"
    MENTIONED = "mentioned"
    """It names a field, a label or the like, which has no span to check."""
    OUTSIDE = "outside"
    UNKNOWN_SYMBOL = "unknown-symbol"
    NO_SUCH_LINE = "no-such-line"

    @property
    def is_wrong(self) -> bool:
        return self in (Verdict.OUTSIDE, Verdict.UNKNOWN_SYMBOL, Verdict.NO_SUCH_LINE)


@frozen
class Finding:
    citation: Citation
    verdict: Verdict
    named: tuple[Symbol, ...]
    """The definitions that it names."""
    message: str | None = None
    """What is wrong."""
    fix: int | None = None
    """The line that it should cite, when there is no doubt."""
    suggestion: Symbol | None = None


def judge(citation: Citation, c: CFile) -> Finding:
    names = citation.symbols + citation.related
    named = tuple(c.symbols[name] for name in dict.fromkeys(names) if name in c.symbols)
    lines = citation.c_lines
    if unknown := unknown_name(citation, c):
        suggestion = nearest_name(unknown, lines, c)
        advice = f"; did you mean {suggestion.name} (line {suggestion.line})?" if suggestion else ""
        message = f"{unknown} is not in {pin.VERSION}'s genobject.c{advice}"
        return Finding(citation, Verdict.UNKNOWN_SYMBOL, named, message, suggestion=suggestion)
    if lines and names and names[0] in c.symbols:
        stray = [line for line in lines if not any(line in symbol for symbol in named)]
        return (
            outside(citation, named, stray[0], c)
            if stray
            else Finding(citation, Verdict.INSIDE, named)
        )
    if beyond := [line for line in lines if not 1 <= line <= len(c.fingerprints)]:
        message = f"there is no line {beyond[0]}: genobject.c has {len(c.fingerprints)} lines"
        return Finding(citation, Verdict.NO_SUCH_LINE, named, message)
    if names:
        verdict = Verdict.NO_LINE if names[0] in c.symbols else Verdict.MENTIONED
    else:
        verdict = Verdict.LINE_ONLY if lines else Verdict.FILE_ONLY
    return Finding(citation, verdict, named)


def unknown_name(citation: Citation, c: CFile) -> str | None:
    """A related name may be in another file, so it counts only if it looks like a typo."""
    for name in citation.symbols + citation.related:
        if name not in c.symbols and name not in c.mentions:
            is_typo = any(likeness(name, other) >= TYPO for other in c.symbols)
            if name in citation.symbols or is_typo:
                return name
    return None


def nearest_name(name: str, lines: tuple[int, ...], c: CFile) -> Symbol | None:
    """The nearest spelling. Failing any, whatever is at the cited line."""
    near = near_misses(name, c.symbols)
    # `gen_name` is far more likely `gen_get_name` than `make_gen`: prefer names with every word.
    words = set(name.casefold().split("_"))
    whole = [other for other in near if words <= set(other.casefold().split("_"))]
    if near:
        is_typo = likeness(bare(name), bare(near[0])) >= TYPO
        return c.symbols[near[0] if is_typo or not whole else whole[0]]
    return c.symbol_at(lines[0]) if lines else None


def outside(citation: Citation, named: tuple[Symbol, ...], line: int, c: CFile) -> Finding:
    spans = " and ".join(f"{symbol.name} ({symbol.start}-{symbol.end})" for symbol in named)
    holder = c.symbol_at(line)
    message = f"line {line} is outside {spans}" + (f", in {holder.name}" if holder else "")
    if len(named) > 1:
        doubt = "it names more than one symbol"
    elif len(citation.c_lines) > 1:
        doubt = "it gives more than one line"
    else:
        fix = named[0].line
        return Finding(citation, Verdict.OUTSIDE, named, f"{message}; cite {fix}", fix)
    return Finding(citation, Verdict.OUTSIDE, named, f"{message}; ambiguous, as {doubt}")
