"""Suggests what a misspelt or half-remembered name might have been."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher

TYPO = 0.85
RESEMBLANCE = 0.65


def near_misses(word: str, known: Iterable[str]) -> list[str]:
    """Best first: likely typos, then names that contain the word, then those that resemble it."""
    ranked = []
    for name in known:
        score = likeness(bare(word), bare(name))
        contains = len(bare(word)) > 2 and bare(word) in bare(name)
        if contains or score >= RESEMBLANCE:
            ranked.append((score < TYPO, not contains, -score - likeness(word, name), name))
    return [name for *_, name in sorted(ranked)]


def likeness(one: str, other: str) -> float:
    return SequenceMatcher(None, one, other).ratio()


def bare(name: str) -> str:
    """A name without case or punctuation, so that `gen_close` and `genClose` are equal."""
    return re.sub(r"\W|_", "", name).casefold()
