"""Which lines of C the default build compiles: a release, with the GIL and without the JIT."""

import re
from collections.abc import Iterable, Iterator

DEFINED = frozenset(("NDEBUG", "TIER_ONE", "ENABLE_SPECIALIZATION", "ENABLE_SPECIALIZATION_FT"))
DIRECTIVE = re.compile(r"\s*#\s*(\w+)(.*)")


def compiled(lines: Iterable[str]) -> Iterator[bool]:
    """For each line of one definition, whether it is outside every `#if` branch not taken."""
    # For each `#if` that is open: whether its present branch is taken, and whether any has been.
    open_ifs: list[tuple[bool, bool]] = []
    for line in lines:
        directive = DIRECTIVE.match(line)
        match directive and directive.groups():
            case ("if" | "ifdef" | "ifndef" as word, str(condition)):
                is_taken = holds(condition) != (word == "ifndef")
                open_ifs.append((is_taken, is_taken))
            case ("elif" | "else" as word, str(condition)) if open_ifs:
                _, is_settled = open_ifs.pop()
                is_taken = not is_settled and (word == "else" or holds(condition))
                open_ifs.append((is_taken, is_taken or is_settled))
            case ("endif", _) if open_ifs:
                open_ifs.pop()
        yield all(is_taken for is_taken, _ in open_ifs)


def holds(condition: str) -> bool:
    """The conditions inside the perimeter are names joined by `!`, `&&` and `||`."""
    return any(
        all(DEFINED.isdisjoint(re.findall(r"\w+", term)) == ("!" in term) for term in terms)
        for terms in (option.split("&&") for option in condition.split("||"))
    )
