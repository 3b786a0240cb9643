"""C as a compiler sees it: without its comments, with its `#if`s decided, and as a syntax tree."""

import re
from collections.abc import Iterable, Iterator

import tree_sitter_c
from tree_sitter import Language, Node, Parser

GENERATOR_HEAD = "_PyGenObject_HEAD"
"""The macro that gives generators, coroutines and async generators their fields."""

# Macros that stand where the parser expects a name, or that bring their own punctuation.
UNPARSABLE = re.compile(
    r"(?<!#define )\b(_Py_HOT_FUNCTION|DONT_SLP_VECTORIZE|PyObject_HEAD\b"
    rf"|(PyVarObject_HEAD_INIT|{GENERATOR_HEAD})\(.*\))"
)
COMMENT_OR_STRING = re.compile(
    r"""(?P<comment>/\*.*?\*/|//[^\n]*)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)
DEFINED = frozenset(("NDEBUG", "TIER_ONE", "ENABLE_SPECIALIZATION", "ENABLE_SPECIALIZATION_FT"))
"""In the default build, which is a release with the GIL and without the JIT."""
DIRECTIVE = re.compile(r"\s*#\s*(\w+)(.*)")


def parse(text: str) -> Node:
    parser = Parser(Language(tree_sitter_c.language()))
    return parser.parse(UNPARSABLE.sub("", without_comments(text)).encode()).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode()


def without_comments(text: str) -> str:
    """Every line stays where it was."""
    return COMMENT_OR_STRING.sub(lambda m: "\n" * m[0].count("\n") if m["comment"] else m[0], text)


def code_lines(text: str) -> list[str]:
    """The lines, without their comments and their strings."""
    return COMMENT_OR_STRING.sub(lambda m: "\n" * m[0].count("\n"), text).split("\n")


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
