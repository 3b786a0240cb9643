"""The pinned C: its functions, lowered as they are needed, and its tables and constants."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property

from attrs import frozen
from tree_sitter import Node

from internal.cpython.ctext import CText
from internal.cpython.index import BYTECODES, Index, Kind, Symbol
from internal.cpython.indexing.cparse import end_of
from internal.cpython.indexing.syntax import text_of
from internal.xref.proof.lowering import Lowering, child, parameters, parse_c
from internal.xref.proof.rules import Rules
from internal.xref.proof.terms import Member, Unsupported

GENERATED = "Python/generated_cases.c.h"
ROWS = {"initializer_list", "initializer_pair"}

type Rows = dict[str, ast.expr] | list[Rows]
"""A struct by its fields, or an array of structs."""


@frozen(eq=False)
class CFunction:
    """A function, a macro, an opcode or a label."""

    path: str
    parameters: Sequence[str]
    body: Sequence[ast.stmt]
    size: int = 0
    """An opcode's, in code units."""


class CProgram:
    def __init__(self, index: Index, text: CText, rules: Rules) -> None:
        self.index, self.text, self.rules = index, text, rules
        self.symbols: dict[str, list[Symbol]] = {}
        for file in index.files.values():
            for symbol in file.symbols.values():
                self.symbols.setdefault(symbol.name, []).append(symbol)
        self.ops = {op for found in self.symbols.values() for s in found for op in s.made_of}
        """The ops that opcodes are made of."""
        self.functions: dict[str, CFunction] = {}
        self.values: dict[str, ast.expr | Rows] = {}

    def symbol(self, name: str) -> Symbol:
        if len(found := self.symbols.get(name, [])) != 1:
            raise Unsupported(f"{name}, which has no rule and no single definition in the C")
        return found[0]

    def lines(self, symbol: Symbol) -> Sequence[str]:
        """A macro's are joined into one."""
        lines = self.text[symbol.file][symbol.start - 1 : symbol.end]
        if symbol.kind is Kind.MACRO:
            return "\n".join(lines).replace("\\\n", " ").split("\n")
        return lines

    def parameters(self, name: str) -> dict[str, str]:
        return parameters(parse_c(self.source(self.symbol(name))[2]))

    def function(self, name: str, variables: Sequence[str] = ()) -> CFunction:
        """`variables` are the eval loop's, for code that is a part of it."""
        if name not in self.functions:
            symbol = self.symbol(name)
            path, start, lines = self.source(symbol)
            own = parameters(node := parse_c(lines))
            body = Lowering(self.rules, start).function(node, [*own, *variables])
            step = re.search(r"next_instr \+= (\d+);", "".join(lines))
            size = int(step[1]) if step and symbol.kind is Kind.OPCODE else 0
            self.functions[name] = CFunction(path, [*own], body, size)
        return self.functions[name]

    def source(self, symbol: Symbol) -> tuple[str, int, Sequence[str]]:
        """Its file, its first line and its code, in the form of a function."""
        lines = self.lines(symbol)
        if macro := re.fullmatch(r"#define \w+\((.*?)\)(.*)", lines[0]):
            lines = [f"int f(int {macro[1].replace(',', ', int')}) {{ return {macro[2]}; }}"]
        if symbol.file != BYTECODES:
            return symbol.file, symbol.start, lines
        lines = self.text[GENERATED]
        for start, line in enumerate(lines, 1):
            if line.strip() in (f"TARGET({symbol.name}) {{", f"LABEL({symbol.name})"):
                heading = "int f(void)" + "{" * ("{" in line)
                return GENERATED, start, [heading, *lines[start : end_of(lines, start)]]
        raise Unsupported(f"{symbol.name}, which is not in {GENERATED}")

    def value(self, name: str) -> ast.expr | Rows:
        """What a constant, a member of an enum or a table is defined as."""
        if name not in self.values:
            self.values[name] = self.members.get(name) or self.read_value(self.symbol(name))
        return self.values[name]

    def read_value(self, symbol: Symbol) -> ast.expr | Rows:
        lines = self.lines(symbol)
        if symbol.kind is Kind.MACRO:
            lines = [re.sub(r"#define (\w+) (.*)", r"int \1 = \2\n;", lines[0])]
        node = parse_c(lines)
        value = child(child(node, "declarator"), "value")
        if value.type not in ROWS:
            return self.expression(value)
        return self.rows(value, self.rules.structs.get(text_of(child(node, "type")), ()))

    def rows(self, node: Node, fields: Sequence[str]) -> Rows:
        if all(row.type == "initializer_list" for row in node.named_children):
            return [self.rows(row, fields) for row in node.named_children]
        if len(node.named_children) > len(fields):
            raise Unsupported("a struct whose fields are not in the rules")
        found = {}
        for name, row in zip(fields, node.named_children, strict=False):
            if row.type == "initializer_pair":
                name, row = text_of(row.children[0])[1:], child(row, "value")
            found[name] = self.expression(row)
        return found

    def expression(self, node: Node) -> ast.expr:
        try:
            return ast.parse(Lowering(self.rules).expression(node), mode="eval").body
        except Unsupported as why:
            return ast.parse(f"unsupported({str(why)!r})", mode="eval").body

    @cached_property
    def enums(self) -> Mapping[str, Mapping[str, int]]:
        """Those inside the perimeter, which are the ones that have their statements indexed."""
        types = (s for found in self.symbols.values() for s in found if s.kind is Kind.TYPE)
        types = (s for s in types if self.index.files[s.file].statements_of(s))
        found = (s for s in types if re.search(r"\benum\b", self.lines(s)[0]))
        return {
            symbol.name: {m.name: m for m in enumerators(self.lines(symbol))} for symbol in found
        }

    @cached_property
    def members(self) -> Mapping[str, ast.expr]:
        return {name: ast.Constant(n) for enum in self.enums.values() for name, n in enum.items()}


def enumerators(lines: Sequence[str]) -> Iterator[Member]:
    """The members of an enum, as far as their values are plain numbers."""
    node, number = parse_c([*lines, ";"]), -1
    body = (node.child_by_field_name("type") or node).child_by_field_name("body")
    for member in body.named_children if body else ():
        value = member.child_by_field_name("value")
        if value and value.type != "number_literal":
            return
        number = int(text_of(value), 0) if value else number + 1
        yield Member(text_of(child(member, "name")), number)
