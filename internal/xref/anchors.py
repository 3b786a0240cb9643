"""Reads the mirror's own source for its citations and anchors, the only record of the mapping.

A citation stands above a function, and an anchor on the first line of a statement:

    # CPython: Objects/genobject.c:387 gen_close
    def GeneratorClose(gen):
        if gen.gi_frame_state is FRAME_CREATED:  # C:391
"""

import ast
import io
import re
import tokenize
from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby
from pathlib import Path

from attrs import frozen

ROOT = Path(__file__).parents[2]
"""The directory that holds `vm/` and `objects/`, in a checkout or an installation."""
PACKAGES = ("objects", "vm")

CITATION = re.compile(r"# CPython: (\S+):(\d+) (\w+)")
RUN = r"\d{1,6}(?:-\d{1,6})?"
ANCHOR = re.compile(rf"# C:({RUN}(?:, ?{RUN})*)(?:  .*)?")
MARKER = re.compile(r"# ?(C|CPython) ?:")

type Definition = ast.FunctionDef | ast.AsyncFunctionDef


@frozen
class Anchor:
    """A statement of the mirror, and the C lines that it stands for."""

    line: int
    end_line: int
    """Its last line. For a compound statement, the last line of its header."""
    c_lines: tuple[int, ...]


@frozen
class MirrorFunction:
    """A Python function that cites a C function, a part of one, or an opcode."""

    path: str
    """From `ROOT`, such as `objects/close.py`."""
    name: str
    """Its qualified name within its module."""
    start: int
    """The line of its citation."""
    line: int
    """The line of its `def`."""
    intro_end: int
    """The last line of its docstring, or else of its signature."""
    end: int
    summary: str
    """The first paragraph of its docstring."""
    c_file: str
    c_line: int
    c_symbol: str
    anchors: tuple[Anchor, ...]

    @property
    def module(self) -> str:
        return self.path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.name}"

    @property
    def c_lines(self) -> frozenset[int]:
        return frozenset(line for anchor in self.anchors for line in anchor.c_lines)


@frozen(order=True)
class Problem:
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@frozen
class Mirror:
    functions: tuple[MirrorFunction, ...]
    sources: Mapping[str, tuple[str, ...]]
    """The lines of each file that has a citation or an anchor."""
    problems: tuple[Problem, ...]
    """Comments that were meant as citations or anchors, and could not be used."""

    def of(self, c_file: str, c_symbol: str) -> list[MirrorFunction]:
        """The functions that cite a C symbol: its mirror, then those of its labels and parts."""
        found = [f for f in self.functions if (f.c_file, f.c_symbol) == (c_file, c_symbol)]
        return sorted(found, key=lambda function: function.c_line)

    def at(self, c_file: str, c_line: int) -> list[tuple[MirrorFunction, Anchor]]:
        """The statements that stand for a C line."""
        return [
            (function, anchor)
            for function in self.functions
            if function.c_file == c_file
            for anchor in function.anchors
            if c_line in anchor.c_lines
        ]


@cache
def load_mirror(root: Path = ROOT) -> Mirror:
    """Read every module of `objects/` and `vm/`, without importing any."""
    paths = [path for package in PACKAGES for path in sorted((root / package).rglob("*.py"))]
    return parse_mirror(
        {path.relative_to(root).as_posix(): path.read_text(encoding="utf-8-sig") for path in paths}
    )


def parse_mirror(texts: Mapping[str, str]) -> Mirror:
    marked = {path: text for path, text in texts.items() if MARKER.search(text)}
    functions: list[MirrorFunction] = []
    problems: list[Problem] = []
    for path, text in marked.items():
        try:
            tree = ast.parse(text, path)
        except SyntaxError as error:
            problems.append(Problem(path, error.lineno or 1, f"syntax error: {error.msg}"))
            continue
        comments = marked_comments(text)
        functions += cited_functions(path, tree, comments)
        problems += (Problem(path, line, why_unused(text)) for line, text in comments.items())
    sources = {path: tuple(text.split("\n")) for path, text in marked.items()}
    return Mirror(tuple(functions), sources, tuple(problems))


def marked_comments(text: str) -> dict[int, str]:
    """By line, each comment from where it starts to look like a citation or an anchor."""
    return {
        token.start[0]: token.string[marker.start() :].rstrip()
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT and (marker := MARKER.search(token.string))
    }


def cited_functions(path: str, tree: ast.AST, comments: dict[int, str]) -> Iterator[MirrorFunction]:
    """The cited functions of a module. Each comment that is used is taken out of `comments`."""
    for name, node in definitions(tree):
        start = min(part.lineno for part in (node, *node.decorator_list)) - 1
        if citation := CITATION.fullmatch(comments.get(start, "")):
            del comments[start]
            yield MirrorFunction(
                path=path,
                name=name,
                start=start,
                line=node.lineno,
                intro_end=intro_end(node),
                end=node.end_lineno or node.lineno,
                summary=" ".join((ast.get_docstring(node) or "").split("\n\n")[0].split()),
                c_file=citation[1],
                c_line=int(citation[2]),
                c_symbol=citation[3],
                anchors=tuple(anchors_in(node, comments)),
            )


def definitions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, Definition]]:
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from definitions(node, f"{prefix}{node.name}.")


def anchors_in(function: Definition, comments: dict[int, str]) -> Iterator[Anchor]:
    statements = (
        node
        for statement in function.body
        for node in ast.walk(statement)
        if isinstance(node, ast.stmt | ast.ExceptHandler)
    )
    for node in sorted(statements, key=lambda node: node.lineno):
        match = ANCHOR.fullmatch(comments.get(node.lineno, ""))
        if match and (c_lines := parse_lines(match[1])):
            del comments[node.lineno]
            yield Anchor(node.lineno, header_end(node), c_lines)


def intro_end(function: Definition) -> int:
    if ast.get_docstring(function) is None:
        return header_end(function)
    return header_end(function.body[0])


def header_end(node: ast.stmt | ast.ExceptHandler) -> int:
    if not hasattr(node, "body"):
        return node.end_lineno or node.lineno
    parts = (part for part in ast.iter_child_nodes(node) if isinstance(part, ast.expr))
    return max((part.end_lineno or part.lineno for part in parts), default=node.lineno)


def why_unused(comment: str) -> str:
    if CITATION.fullmatch(comment):
        return "this citation is not directly above a function"
    if (match := ANCHOR.fullmatch(comment)) and parse_lines(match[1]):
        return "this anchor is not on the first line of a statement in a cited function"
    return f"cannot read {comment!r}: write '# C:209-210' or '# CPython: FILE:LINE SYMBOL'"


def parse_lines(text: str) -> tuple[int, ...]:
    """`"1-3, 7"` as `(1, 2, 3, 7)`. Empty if a run goes backwards."""
    bounds = [[int(bound) for bound in run.split("-")] for run in text.split(",")]
    runs = [range(run[0], run[-1] + 1) for run in bounds]
    return tuple(line for run in runs for line in run) if all(runs) else ()


def format_lines(lines: Iterable[int]) -> str:
    """`(1, 2, 3, 7)` as `"1-3, 7"`."""
    numbered = enumerate(sorted(set(lines)))
    runs = [[line for _, line in run] for _, run in groupby(numbered, lambda n: n[1] - n[0])]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
