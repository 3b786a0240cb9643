"""Finds the C line that a hint, as in `gen_close (FRAME_EXECUTING)`, is about."""

import re
from collections import Counter
from collections.abc import Sequence

from attrs import frozen

from internal.cpython.index import Symbol
from internal.gotree.citations import LOOKS_LIKE_C, Citation, holds

# What follows one of these words is said not to be on the line: "(before gen_send_ex)".
ELSEWHERE = re.compile(
    r"\b(?:after|before|until|since|without|unlike|like|instead|no|not|never|see|cf)\b", re.I
)


@frozen
class Hint:
    names: tuple[str, ...]
    """The hint's C names that the cited symbol has."""
    lines: tuple[int, ...]
    """The symbol's lines that have the most of them."""
    is_code: bool
    """Whether every word of the hint is on one C line. Otherwise it may be loose prose."""


def find_hint(citation: Citation, symbols: Sequence[Symbol]) -> Hint | None:
    """None if the hint is prose alone, or names nothing that is in the symbols."""
    c, own_names = citation.c, {symbol.name for symbol in symbols}
    words = dict.fromkeys(re.findall(r"[A-Za-z_]\w*", ELSEWHERE.split(citation.hint)[0]))
    found = {
        word: lines
        for word in words
        if LOOKS_LIKE_C.fullmatch(word) and word not in own_names
        if (lines := [n for n in c.mentions.get(word, ()) if any(holds(c, s, n) for s in symbols)])
    }
    if not found:
        return None
    names_on = Counter(line for lines in found.values() for line in lines)
    best = sorted(line for line, count in names_on.items() if count == max(names_on.values()))
    all_words = re.findall(r"[A-Za-z_]\w*", citation.hint)
    is_code = all(best[0] in c.mentions.get(word, ()) for word in all_words)
    return Hint(tuple(found), tuple(best), is_code)
