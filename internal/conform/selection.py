"""Choosing scenarios by name, tag or C function."""

from collections.abc import Collection, Iterable, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase

from internal.conform.diagnosis.coverage import SuiteCoverage
from internal.cpython.index import load_index
from internal.errors import UsageError
from internal.gotree.port import Port
from internal.mirror import load_mirror
from internal.mirror.gopy import go_name
from internal.scenarios.catalog import Scenario, all_scenarios


def suggestion(word: str, known: Collection[str]) -> str:
    nearest = get_close_matches(word, known, n=1)
    return f"; did you mean {nearest[0]}?" if nearest else ""


def matching_tags(patterns: Iterable[str]) -> set[str]:
    found: set[str] = set()
    for pattern in patterns:
        known = {tag for scenario in all_scenarios() for tag in scenario.tags}
        if not (tags := {tag for tag in known if fnmatchcase(tag, pattern)}):
            families = {f"{tag.partition(':')[0]}:*" if ":" in tag else tag for tag in known}
            hint = suggestion(pattern, known) or f"; the tags are {', '.join(sorted(families))}"
            raise UsageError(f"no tag matches {pattern!r}{hint}")
        found |= tags
    return found


def matching_names(patterns: Iterable[str]) -> set[str]:
    """A pattern is a whole name, a glob, or a part of a name from the start of a word."""
    known = [scenario.name for scenario in all_scenarios()]
    found: set[str] = set()
    for pattern in patterns:
        whole = pattern in known or set(pattern) & set("*?[")
        globs = [pattern] if whole else [f"{pattern}*", f"*[-_]{pattern}*"]
        if not (names := {name for name in known if any(fnmatchcase(name, g) for g in globs)}):
            raise UsageError(f"no scenario matches {pattern!r}{suggestion(pattern, known)}")
        found |= names
    return found


def select(names: Sequence[str], tags: Sequence[str], skip_tags: Sequence[str]) -> list[Scenario]:
    """Those with any of the names and any of the tags, and none of the tags to skip."""
    chosen, wanted, unwanted = matching_names(names), matching_tags(tags), matching_tags(skip_tags)
    found = [
        scenario
        for scenario in all_scenarios()
        if (not names or scenario.name in chosen)
        and (not tags or wanted.intersection(scenario.tags))
        and not (skip_tags and unwanted.intersection(scenario.tags))
    ]
    if not found:
        raise UsageError("these filters leave no scenario")
    return found


def c_symbols_called(names: Iterable[str], port: Port | None = None) -> set[str]:
    """The C functions and opcodes with these names: in C, the mirror, gopy or the port."""
    known: dict[str, set[str]] = {symbol.name: {symbol.name} for symbol in load_index().functions}
    for function in load_mirror().functions:
        go = go_name(function.c_symbol)
        for alias in (function.c_symbol, function.name, go.documented, go.actual):
            if alias:
                known.setdefault(alias, set()).add(function.c_symbol)
    for symbol, counterparts in port.counterparts.items() if port else ():
        for counterpart in counterparts:
            known.setdefault(counterpart.name, set()).add(symbol.name)
    found: set[str] = set()
    for name in names:
        if name not in known:
            raise UsageError(f"no C function is called {name!r}{suggestion(name, known)}")
        found |= known[name]
    return found


def reaching(
    scenarios: Iterable[Scenario], symbols: set[str], coverage: SuiteCoverage
) -> list[Scenario]:
    if not (found := [s for s in scenarios if symbols.intersection(coverage[s.name].c_symbols)]):
        raise UsageError(f"no scenario reaches {' or '.join(sorted(symbols))} on the mirror")
    return found


def named(name: str) -> Scenario:
    known = {scenario.name: scenario for scenario in all_scenarios()}
    if name not in known:
        raise UsageError(f"there is no scenario {name!r}{suggestion(name, known)}")
    return known[name]
