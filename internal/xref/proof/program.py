"""Finds each name's definition in the mirror and the runtime, and pairs it with the C's."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property

from attrs import evolve

from internal.cpython.index import BYTECODES, Kind
from internal.mirror import Cited, Mirror, MirrorFunction, Source
from internal.mirror.syntax import defined_name
from internal.xref.proof.c_program import CProgram
from internal.xref.proof.calls import ERRORS, THREAD, Role, Signature, is_optional
from internal.xref.proof.rules import Departure
from internal.xref.proof.terms import NONE, Term, Unsupported


class Definitions:
    """The top-level definitions of some Python files. The mirror's names are all distinct."""

    def __init__(self, sources: Iterable[Source]) -> None:
        self.nodes: dict[str, ast.stmt] = {}
        self.paths: dict[str, str] = {}
        self.doubtful: set[str] = set()
        """Names that are defined twice, or bound in some other way."""
        for source in sources:
            for node in source.tree.body:
                self.doubtful.update(rebound(node))
                is_hook = isinstance(node, ast.AnnAssign) and node.value is None
                if (name := defined_name(node)) and not is_hook:
                    self.doubtful |= {name} & self.nodes.keys()
                    self.nodes[name], self.paths[name] = node, source.path

    def get(self, name: str) -> ast.stmt | None:
        if name in self.doubtful:
            raise Unsupported(f"{name}, which has more than one meaning in the mirror")
        return self.nodes.get(name)

    def uses(self, name: str) -> set[str]:
        """The definitions that one names, directly or through the hooks' module."""
        return self.nodes.keys() & names_in(self.nodes[name])


def names_in(*nodes: ast.AST) -> set[str]:
    parts = (part for node in nodes for part in ast.walk(node))
    return {n.id if isinstance(n, ast.Name) else getattr(n, "attr", "") for n in parts} - {""}


def rebound(node: ast.stmt) -> Iterator[str]:
    """The names that a top-level statement binds, other than by a plain definition or import."""
    match node:
        case ast.Assign(targets=[ast.Attribute(attr=hook)], value=ast.Name(id=word)) if (
            hook == word
        ):
            return
    for part in () if defined_name(node) else ast.walk(node):
        match part:
            case ast.alias(asname=str(word)) if word != part.name:
                yield word
            case ast.Name(id=word, ctx=ast.Store()) | ast.Attribute(attr=word, ctx=ast.Store()):
                yield word
            case ast.FunctionDef(name=word) | ast.ClassDef(name=word):
                yield word


class Program:
    """Both sides, and the rules that relate them."""

    def __init__(self, c: CProgram, mirror: Mirror, runtime: Iterable[Source]) -> None:
        self.c, self.rules, self.mirror = c, c.rules, mirror
        self.python = Definitions(mirror.sources.values())
        self.runtime = Definitions(runtime)
        self.cited: Mapping[str, Cited] = {cited.name: cited for cited in mirror.cited}
        self.mirrors: Mapping[str, Cited] = {
            symbol: found[0] for (_, symbol), found in mirror.citing.items()
        }
        """By C name, its mirror, without the functions that mirror its labels."""
        self.signatures: dict[str | ast.stmt, Signature] = {}

    def c_name(self, word: str) -> str:
        return self.cited[word].c_symbol if word in self.cited else word

    def is_proved_apart(self, symbol: str) -> bool:
        """Whether it has a proof of its own. Otherwise it is compared as a part of its callers.

        That is so for an op of an opcode, and for a function with a parameter that the C lacks.
        """
        if not isinstance(self.mirrors.get(symbol), MirrorFunction):
            return False
        if symbol in self.c.ops and self.c.symbol(symbol).kind is Kind.OP:
            return False
        signature = self.signature(symbol)
        return signature.roles.count(Role.GIVEN) == signature.given_count

    def is_called(self, symbol: str) -> bool:
        """Whether a call of it is recorded as a call. A macro's is expanded."""
        return self.is_proved_apart(symbol) and self.c.symbol(symbol).kind is not Kind.MACRO

    def signature(self, symbol: str) -> Signature:
        if symbol not in self.signatures:
            cited = self.mirrors[symbol]
            signature = self.read_signature(cited.node)
            is_in_loop = cited.c_file == BYTECODES or signature.gives_frame
            own = {} if cited.c_file == BYTECODES else self.c.parameters(symbol)
            if is_in_loop:  # The loop's variables have the same names on both sides.
                own = {
                    key: THREAD if type == "ThreadState" else own.get(key, "")
                    for key, type in signature.parameters.items()
                    if key in own or type not in ERRORS
                }
            self.signatures[symbol] = evolve(
                signature, is_mirrored=True, c_parameters=own, is_in_loop=is_in_loop
            )
        return self.signatures[symbol]

    def runtime_signature(self, word: str) -> Signature:
        node = self.runtime.get(word)
        if isinstance(node, ast.Assign):  # a second name for a function
            node = self.runtime.get(ast.unparse(node.value))
        if not isinstance(node, ast.FunctionDef):
            raise Unsupported(f"a call of {word}, which the runtime does not have")
        return self.read_signature(node)

    def read_signature(self, node: ast.stmt | None) -> Signature:
        assert isinstance(node, ast.FunctionDef)
        if node not in self.signatures:
            own = {p.arg: "".join(self.types(p.annotation)) for p in node.args.args}
            rest = {node.args.vararg.arg: "*"} if node.args.vararg else {}
            self.signatures[node] = Signature(node, own | rest, self.types(node.returns))
        return self.signatures[node]

    def blank(self, type: str) -> Term:
        """What a field or a parameter of some type can hold. An enum's values are the C's."""
        enum = self.c.enums.get(self.c_name(type), {})
        never = (NONE,) if is_optional(type) and type != "Error" else ()
        return Term("", (), never, (False, True) if type == "bool" else (*enum.values(),))

    def blank_field(self, field: str) -> Term:
        return self.blank(self.field_types.get(field, ""))

    @cached_property
    def departures(self) -> Mapping[ast.stmt, Departure]:
        """By `if` statement. One whose condition is not there, or is there twice, is left out."""
        found: dict[ast.stmt, Departure] = {}
        for departure in self.rules.departures:
            body = ast.walk(self.python.nodes.get(departure.function, ast.Pass()))
            tests = (node for node in body if isinstance(node, ast.If))
            if len(same := [n for n in tests if ast.unparse(n.test) == departure.when]) == 1:
                found[same[0]] = departure
        return found

    @cached_property
    def field_types(self) -> Mapping[str, str]:
        classes = (node for node in self.python.nodes.values() if isinstance(node, ast.ClassDef))
        return {
            ast.unparse(field.target): self.types(field.annotation)[0]
            for node in classes
            for field in node.body
            if isinstance(field, ast.AnnAssign)
        }

    @cached_property
    def type_objects(self) -> Mapping[str, str]:
        """By class, the table that is annotated as its type object."""
        tables = (cited.node for cited in self.mirror.cited)
        pattern = re.compile(r"(\w+): PyTypeObject\[(\w+)\]")
        found = (pattern.match(ast.unparse(n)) for n in tables if isinstance(n, ast.AnnAssign))
        return {match[2]: match[1] for match in found if match}

    def types(self, annotation: ast.expr | None) -> list[str]:
        """The types of the values that an annotation stands for, without their ownership."""
        match annotation:
            case None | ast.Constant(value=None):
                return []
            case ast.Subscript(value=ast.Name(id="New" | "Borrowed" | "Stolen"), slice=inner):
                return self.types(inner)
            case ast.Subscript(value=ast.Name(id="tuple"), slice=ast.Tuple(elts=parts)) if (
                ast.unparse(parts[-1]) != "..."
            ):
                return [name for part in parts for name in self.types(part)]
            case ast.Name(id=name) if name not in ("Error", "OrNull"):
                alias = self.python.nodes.get(name) or self.runtime.nodes.get(name)
                if isinstance(alias, ast.TypeAlias):
                    return self.types(alias.value)
            case ast.Subscript(value=ast.Name(id="TypeIs")):
                return ["bool"]
        return [ast.unparse(annotation)]
