"""Reads the mirror's source into records. Its comments are the only record of the mapping."""

import ast
import re
from collections.abc import Iterable, Mapping
from functools import cache
from itertools import groupby, zip_longest
from pathlib import Path

from internal.cpython.lines import parse_lines
from internal.mirror.records import Anchor, Cited, Invariant, Mirror, MirrorFunction, Ours, Problem
from internal.mirror.source import Source, parse_source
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
MARKER = re.compile(r"# ?(?:(?:C|CPython|invariant) ?:|ours(?::|$)).*")


def mirror_paths(root: Path = ROOT) -> list[str]:
    """The mirror is the top-level modules of `objects/` and `vm/`, without their subpackages."""
    found = (path for package in PACKAGES for path in sorted((root / package).glob("*.py")))
    return [path.relative_to(root).as_posix() for path in found if path.name != "__init__.py"]


def runtime_paths(root: Path = ROOT) -> list[str]:
    """The runtime is all that the mirror calls outside itself."""
    found = (path for package in PACKAGES for path in sorted(root.glob(f"{package}/runtime/*.py")))
    return [path.relative_to(root).as_posix() for path in found]


def read_texts(paths: Iterable[str], root: Path = ROOT) -> dict[str, str]:
    return {path: (root / path).read_text(encoding="utf-8-sig") for path in paths}


@cache
def load_mirror(root: Path = ROOT) -> Mirror:
    """Read every module of the mirror, without importing any."""
    return parse_mirror(read_texts(mirror_paths(root), root))


def load_runtime(root: Path = ROOT) -> list[Source]:
    return [parse_source(*file) for file in read_texts(runtime_paths(root), root).items()]


def parse_mirror(texts: Mapping[str, str]) -> Mirror:
    modules, broken = [], []
    for path, text in texts.items():
        try:
            modules.append(Module(parse_source(path, text)))
        except SyntaxError as error:
            broken.append(Problem(path, error.lineno or 1, f"syntax error: {error.msg}"))
    return Mirror(
        tuple(cited for module in modules for cited in module.cited),
        {module.path: module.source for module in modules},
        (*broken, *(problem for module in modules for problem in module.problems)),
        tuple(problem for module in modules for problem in module.unmarked),
        tuple(ours for module in modules for ours in module.ours),
    )


class Module:
    """Reads one file, and gives each marked comment to the code that it is about."""

    def __init__(self, source: Source) -> None:
        self.source, self.path, self.lines = source, source.path, source.lines
        self.cited: list[Cited] = []
        self.unmarked: list[Problem] = []
        self.ours: list[Ours] = []
        self.comments = {
            line: marker[0].rstrip()
            for line, comment in source.comments.items()
            if (marker := MARKER.search(source.lines[line - 1], comment.column))
        }
        """By line, each unused comment that looks like one of the marks."""
        self.read_scope(source.tree)
        self.problems = [Problem(self.path, n, why_unused(c)) for n, c in self.comments.items()]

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
        is_function = isinstance(node, ast.FunctionDef)
        anchors = self.read_statements(members(node), are_named=not is_function)
        end = max(lines_of(node)[-1], lines_of(doc or node)[-1])
        # An invariant may close a function, below its last statement.
        while end < len(self.lines) and self.lines[end].startswith("    #"):
            end += 1
        invariants = (
            Invariant(line, line, parse_lines(match[2]), expression=match[1])
            for line in range(node.lineno, end + 1)
            if (match := self.take(INVARIANT, line))
        )
        record: type[Cited] = MirrorFunction if is_function else Cited
        return record(
            source=self.source,
            node=node,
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
