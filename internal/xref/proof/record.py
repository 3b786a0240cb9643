"""What was last proved, kept in `proved.tsv`, so that it can be shown and checked without the C.

Each row has a digest of one pair: the mirror's code, the signatures of the runtime's functions
that it calls, the hash of its C file, and the rules.
"""

import ast
import hashlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from attrs import frozen

from internal.cpython.index import BYTECODES, Index
from internal.files import replace_file
from internal.mirror import ROOT, Cited, Mirror, Problem
from internal.mirror.reading import load_runtime
from internal.mirror.syntax import is_docstring
from internal.xref.proof.c_program import GENERATED
from internal.xref.proof.program import Definitions, names_in
from internal.xref.proof.rules import Departure, load_rules
from internal.xref.proof.verdicts import Status, Verdict

RECORD_PATH = "internal/xref/proof/proved.tsv"
UPDATE = "genmirror xref prove --update"
HEADING = f"# Written by `{UPDATE}`. Name, status, digest, assumptions."


@frozen
class Proof:
    """What is known of one definition."""

    status: Status
    assumptions: Mapping[str, str]
    """By short name, each one's text."""
    departures: Sequence[Departure]

    @property
    def sentence(self) -> str:
        if self.status is not Status.PROVED:
            return "Not proved equal to the C."
        but = ", but for a deliberate departure" if self.departures else ""
        assuming = f" It assumes: {', '.join(self.assumptions)}." if self.assumptions else ""
        return f"Proved equal to the C{but}.{assuming}"


def provable(mirror: Mirror) -> dict[str, Cited]:
    """By C name, each mirrored definition but the structs, which only declare fields."""
    found = {symbol: cited[0] for (_, symbol), cited in mirror.citing.items()}
    return {symbol: cited for symbol, cited in found.items() if not is_struct(cited.node)}


def is_struct(node: ast.stmt) -> bool:
    return isinstance(node, ast.ClassDef) and "Enum" not in "".join(map(ast.unparse, node.bases))


class Record:
    def __init__(self, index: Index, mirror: Mirror, root: Path = ROOT) -> None:
        self.index, self.mirror, self.path = index, mirror, root / RECORD_PATH
        self.runtime = Definitions(load_runtime(root))
        self.definitions = provable(mirror)
        self.python = Definitions(mirror.sources.values())

    @cached_property
    def rows(self) -> dict[str, list[str]]:
        text = self.path.read_text(encoding="utf-8-sig") if self.path.is_file() else ""
        rows = (line.split("\t") for line in text.splitlines() if not line.startswith("#"))
        return {name: rest for name, *rest in rows if len(rest) >= 2}

    def proof_of(self, symbol: str) -> Proof | None:
        """By C name. None for what has no mirror, and for a struct."""
        if symbol not in self.definitions:
            return None
        if not self.is_fresh(symbol) or self.rows[symbol][0] != Status.PROVED:
            return Proof(Status.UNPROVED, {}, ())
        rules, name = load_rules(), self.definitions[symbol].name
        assumed = {key: why for key, why in rules.assumptions.items() if key in self.rows[symbol]}
        return Proof(Status.PROVED, assumed, [d for d in rules.departures if d.function == name])

    def is_fresh(self, symbol: str) -> bool:
        return symbol in self.rows and self.rows[symbol][1] == self.digest(symbol)

    def problems(self) -> Iterator[Problem]:
        for symbol, cited in self.definitions.items():
            if not self.is_fresh(symbol):
                what = "has changed since its proof" if symbol in self.rows else "has no proof"
                yield Problem(cited.path, cited.line, f"{cited.name} {what}; run '{UPDATE}'")

    def update(self, verdicts: Iterable[Verdict]) -> None:
        for verdict in verdicts:
            digest = self.digest(verdict.name)
            self.rows[verdict.name] = [verdict.status, digest, *sorted(verdict.assumptions)]
        kept = sorted(self.rows.keys() & self.definitions)
        lines = [HEADING, *("\t".join((symbol, *self.rows[symbol])) for symbol in kept), ""]
        replace_file(self.path, "\n".join(lines).encode())

    def digest(self, symbol: str) -> str:
        """Of a definition, and of the labels, helpers, constants and structs that it uses."""
        cited = self.definitions[symbol]
        apart = {other.name for other in self.definitions.values()}
        names, waiting = set[str](), {cited.name} & self.python.nodes.keys()
        while waiting:
            names |= waiting
            waiting = {used for name in waiting for used in self.python.uses(name)} - names - apart
        c_file = self.index.files.get(GENERATED if cited.c_file == BYTECODES else cited.c_file)
        nodes = [self.python.nodes[name] for name in sorted(names)]
        mentioned = names_in(*nodes)
        code = words([nodes, sorted(mentioned & self.python.doubtful), self.declared(mentioned)])
        text = " ".join((c_file.sha256 if c_file else "", load_rules().digest, *code))
        return hashlib.sha256(text.encode()).hexdigest()[:16]

    def declared(self, names: set[str]) -> list[list[object]]:
        """What the proof reads of the runtime: signatures, type aliases and second names."""
        found: dict[str, list[ast.AST]] = {}
        while names := names & self.runtime.nodes.keys() - found.keys():
            found |= {name: declaration(self.runtime.nodes[name]) for name in names}
            names = names_in(*(part for name in names for part in found[name]))
        return [[name, *found[name]] for name in sorted(found)]


def declaration(node: ast.stmt) -> list[ast.AST]:
    match node:
        case ast.FunctionDef():
            return [node.args, *filter(None, [node.returns])]
        case ast.TypeAlias() | ast.Assign(value=ast.Name()):
            return [node.value]
    return []


def words(node: object) -> Iterator[str]:
    """A syntax tree without its docstrings. It has no comments and no layout to begin with."""
    if isinstance(node, list):
        yield from ("[", *(word for item in node for word in words(item)), "]")
    elif not isinstance(node, ast.AST):
        yield repr(node)
    elif not (isinstance(node, ast.stmt) and is_docstring(node)):
        yield type(node).__name__
        for _, value in ast.iter_fields(node):
            yield from words(value)
