"""Reads the mirror's own source for its citations and anchors, the only record of the mapping.

A citation stands above a function, a class or an assignment. An anchor stands on the first line of
a statement, a field or a table's row. Whatever has no line in the C is marked as ours:

    # CPython: Objects/genobject.c:387 gen_close
    def GeneratorClose(gen):
        if gen.gi_frame_state is FRAME_CREATED:  # C:391
            tstate = _PyThreadState_GET()  # ours: why
            # invariant: tstate is not None  # C:392
"""

import ast
import io
import re
import tokenize
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, cached_property
from itertools import groupby, zip_longest
from pathlib import Path

from attrs import frozen

from internal.mirror.syntax import (
    Member,
    defined_name,
    docstring,
    header_end,
    intro_end,
    is_idle,
    lines_of,
    member_name,
    members,
)

ROOT = Path(__file__).parents[2]
"""The directory that holds `vm/` and `objects/`, in a checkout or an installation."""
PACKAGES = ("objects", "vm")

CITATION = re.compile(r"# CPython: (\S+):(\d+) (\w+)")
RUN = r"\d{1,6}(?:-\d{1,6})?"
ANCHOR = re.compile(rf"# C:({RUN}(?:, ?{RUN})*)(?:  .*)?")
OURS = re.compile(r"# ours(?:: (.+))?")
INVARIANT = re.compile(rf"# invariant: (.+?)  # C:({RUN})")
MARKER = re.compile(r"# ?(?:(?:C|CPython|invariant) ?:|ours(?::|$))")

type Definition = ast.FunctionDef | ast.AsyncFunctionDef


@frozen
class Anchor:
    """A statement of the mirror, and the C lines that it stands for."""

    line: int
    end_line: int
    """Its last line. For a compound statement, the last line of its header."""
    c_lines: tuple[int, ...]
    name: str | None = None
    """What it is called, if it is a field, a member or a row."""


@frozen
class Invariant:
    """One of the C's asserts, restated on a comment line."""

    line: int
    expression: str
    c_lines: tuple[int, ...]


@frozen
class Ours:
    """A statement or a definition that is marked as having no counterpart in the C."""

    path: str
    lines: range
    reason: str | None
    name: str | None = None
    """A definition's."""


@frozen
class Cited:
    """A definition in the mirror that cites one in the C."""

    path: str
    """From `ROOT`, such as `objects/close.py`."""
    name: str
    """Its qualified name within its module."""
    start: int
    """The line of its citation."""
    line: int
    """The line of its name."""
    intro_end: int
    """The last line of its docstring, or else of its signature."""
    end: int
    summary: str
    """The first paragraph of its docstring."""
    c_file: str
    c_line: int
    c_symbol: str
    anchors: tuple[Anchor, ...]
    invariants: tuple[Invariant, ...]

    @property
    def module(self) -> str:
        return self.path.removesuffix(".py").replace("/", ".")

    @property
    def dotted(self) -> str:
        return f"{self.module}.{self.name}"

    @property
    def c_lines(self) -> frozenset[int]:
        return frozenset(line for anchor in self.anchors for line in anchor.c_lines)

    @property
    def ties(self) -> tuple[Anchor, ...]:
        """Every line that stands for some C, in order: the anchors and the invariants."""
        restated = (Anchor(found.line, found.line, found.c_lines) for found in self.invariants)
        return tuple(sorted((*self.anchors, *restated), key=lambda anchor: anchor.line))


@frozen
class MirrorFunction(Cited):
    """A function that cites a C function, a part of one, a macro, an opcode, an op or a label."""


@frozen
class MirrorData(Cited):
    """A class or an assignment that cites a struct, an enum, a type, a table or a macro."""


@frozen(order=True)
class Problem:
    path: str
    line: int
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}"


@frozen
class Mirror:
    cited: tuple[Cited, ...]
    sources: Mapping[str, tuple[str, ...]]
    """The lines of each file that has a citation or an anchor."""
    problems: tuple[Problem, ...]
    """Comments that were meant as citations or anchors, and could not be used."""
    unmarked: tuple[Problem, ...]
    """Code that is neither tied to the C nor marked as ours."""
    ours: tuple[Ours, ...]

    @cached_property
    def functions(self) -> tuple[MirrorFunction, ...]:
        return tuple(cited for cited in self.cited if isinstance(cited, MirrorFunction))

    @cached_property
    def citing(self) -> Mapping[tuple[str, str], list[Cited]]:
        """By C file and symbol: its mirror, then those of its labels and parts."""
        found = defaultdict(list)
        for cited in sorted(self.cited, key=lambda cited: cited.c_line):
            found[cited.c_file, cited.c_symbol].append(cited)
        return dict(found)

    @cached_property
    def anchored(self) -> Mapping[tuple[str, int], list[tuple[Cited, Anchor]]]:
        found = defaultdict(list)
        for cited in self.cited:
            for anchor in cited.anchors:
                for c_line in anchor.c_lines:
                    found[cited.c_file, c_line].append((cited, anchor))
        return dict(found)

    @cached_property
    def tied(self) -> Mapping[tuple[str, int], list[str]]:
        found = defaultdict(list)
        for cited in self.cited:
            for tie in cited.ties:
                for c_line in tie.c_lines:
                    found[cited.c_file, c_line].append(f"{cited.path}:{tie.line}")
        return dict(found)

    def places(self, c_file: str, c_lines: Iterable[int]) -> list[str]:
        """As `path:line`, the statements and invariants that stand for some C lines."""
        return list(dict.fromkeys(p for n in c_lines for p in self.tied.get((c_file, n), ())))

    def of(self, c_file: str, c_symbol: str) -> list[MirrorFunction]:
        """The functions that cite a C symbol."""
        return [f for f in self.citing.get((c_file, c_symbol), ()) if isinstance(f, MirrorFunction)]

    def at(self, c_file: str, c_line: int) -> list[tuple[Cited, Anchor]]:
        """The statements, fields or rows that stand for a C line."""
        return self.anchored.get((c_file, c_line), [])


def mirror_paths(root: Path = ROOT) -> list[str]:
    """The mirror is the top-level modules of `objects/` and `vm/`, without their subpackages."""
    found = (path for package in PACKAGES for path in sorted((root / package).glob("*.py")))
    return [path.relative_to(root).as_posix() for path in found if path.name != "__init__.py"]


@cache
def load_mirror(root: Path = ROOT) -> Mirror:
    """Read every module of the mirror, without importing any."""
    texts = {path: (root / path).read_text(encoding="utf-8-sig") for path in mirror_paths(root)}
    return parse_mirror(texts)


def parse_mirror(texts: Mapping[str, str]) -> Mirror:
    modules = [Module(path, text) for path, text in texts.items()]
    return Mirror(
        tuple(cited for module in modules for cited in module.cited),
        {module.path: module.lines for module in modules if module.cited or module.problems},
        tuple(problem for module in modules for problem in module.problems),
        tuple(problem for module in modules for problem in module.unmarked),
        tuple(ours for module in modules for ours in module.ours),
    )


class Module:
    """Reads one file, and gives each marked comment to the code that it is about."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.lines = path, tuple(text.split("\n"))
        self.cited: list[Cited] = []
        self.unmarked: list[Problem] = []
        self.ours: list[Ours] = []
        try:
            tree = ast.parse(text, path)
        except SyntaxError as error:
            self.problems = [Problem(path, error.lineno or 1, f"syntax error: {error.msg}")]
            return
        self.comments = marked_comments(text)
        self.read_scope(tree)
        self.problems = [Problem(path, n, why_unused(text)) for n, text in self.comments.items()]

    def take(self, pattern: re.Pattern[str], line: int) -> re.Match[str] | None:
        if match := pattern.fullmatch(self.comments.get(line, "")):
            del self.comments[line]
        return match

    def read_scope(self, scope: ast.Module | ast.ClassDef, prefix: str = "") -> None:
        for node, following in zip_longest(scope.body, scope.body[1:]):
            is_field = isinstance(scope, ast.ClassDef) and not hasattr(node, "body")
            if not (is_field or is_idle(node)):
                name = defined_name(node) or "this statement"
                self.read_definition(node, prefix + name, docstring(node, following))

    def read_definition(self, node: ast.stmt, name: str, doc: ast.Constant | None) -> None:
        start = min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))) - 1
        if citation := self.take(CITATION, start):
            self.cited.append(self.read_cited(node, name, doc, start, citation))
        elif mark := self.take(OURS, start) or self.take(OURS, node.lineno):
            self.ours.append(Ours(self.path, lines_of(node), mark[1], name))
            for line in lines_of(node):
                self.take(OURS, line)
            return
        else:
            message = f"{name} has neither a citation nor '# ours: why' above it"
            self.unmarked.append(Problem(self.path, node.lineno, message))
        if isinstance(node, ast.ClassDef):
            self.read_scope(node, f"{name}.")

    def read_cited(
        self,
        node: ast.stmt,
        name: str,
        doc: ast.Constant | None,
        start: int,
        citation: re.Match[str],
    ) -> Cited:
        is_function = isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef)
        anchors = self.read_statements(members(node), are_named=not is_function)
        end = max(lines_of(node)[-1], lines_of(doc or node)[-1])
        # An invariant may close a function, below its last statement.
        while end < len(self.lines) and self.lines[end].startswith("    #"):
            end += 1
        invariants = (
            Invariant(line, match[1], parse_lines(match[2]))
            for line in range(node.lineno, end + 1)
            if (match := self.take(INVARIANT, line))
        )
        return (MirrorFunction if is_function else MirrorData)(
            path=self.path,
            name=name,
            start=start,
            line=node.lineno,
            intro_end=intro_end(node),
            end=end,
            summary=" ".join(str(doc.value).split("\n\n")[0].split()) if doc else "",
            c_file=citation[1],
            c_line=int(citation[2]),
            c_symbol=citation[3],
            anchors=anchors,
            invariants=tuple(invariants),
        )

    def read_statements(self, nodes: list[Member], are_named: bool = False) -> tuple[Anchor, ...]:
        anchors = []
        # Statements that share a line share its mark.
        for line, (node, *_) in groupby(nodes, key=lambda node: node.lineno):
            c_lines = anchored_lines(self.comments.get(line, ""))
            if c_lines and not isinstance(node, ast.Pass):
                del self.comments[line]
                name = member_name(node) if are_named else None
                anchors.append(Anchor(line, header_end(node), c_lines, name))
            elif mark := self.take(OURS, line):
                self.ours.append(Ours(self.path, range(line, line + 1), mark[1]))
            else:
                message = "this has neither an anchor nor '# ours'"
                self.unmarked.append(Problem(self.path, line, message))
        return tuple(anchors)


def marked_comments(text: str) -> dict[int, str]:
    """By line, each comment from where it starts to look like one of the marks."""
    return {
        token.start[0]: token.string[marker.start() :].rstrip()
        for token in tokenize.generate_tokens(io.StringIO(text).readline)
        if token.type == tokenize.COMMENT and (marker := MARKER.search(token.string))
    }


def anchored_lines(comment: str) -> tuple[int, ...]:
    return parse_lines(match[1]) if (match := ANCHOR.fullmatch(comment)) else ()


def why_unused(comment: str) -> str:
    if CITATION.fullmatch(comment):
        return "this citation is not directly above a function, a class or an assignment"
    if anchored_lines(comment) or OURS.fullmatch(comment):
        return "this mark is not on the first line of a statement in a cited definition"
    if INVARIANT.fullmatch(comment):
        return "this invariant is not in a cited function"
    return (
        f"cannot read {comment!r}: write '# C:209-210', '# CPython: FILE:LINE SYMBOL', "
        "'# ours: why' or '# invariant: EXPRESSION  # C:262'"
    )


def definitions(scope: ast.AST, prefix: str = "") -> Iterator[tuple[str, Definition]]:
    """The functions and methods of a module, by qualified name."""
    for node in ast.iter_child_nodes(scope):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            yield prefix + node.name, node
        elif isinstance(node, ast.ClassDef):
            yield from definitions(node, f"{prefix}{node.name}.")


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
