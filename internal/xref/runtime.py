"""The names of the runtime: each one's contract, its Python, and the reference interpreter's Go."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache

from attrs import frozen

from internal.columns import Code, Column
from internal.gogen.symbols import Role, Symbol
from internal.gogen.translation import load_translation
from internal.gotree.syntax import parse
from internal.mirror import ROOT
from internal.xref.sources import place

HAND_WRITTEN = ROOT / "internal/port/go"
CALLED = re.compile(r"(\w+)\(")
FEW_USERS = 3
"""A helper that is named in more places than this is too general to show."""


@frozen
class RuntimeName:
    python: Code
    go: Code
    """Where the module declares it, under its contract."""
    reference: Sequence[Code]
    """What the reference interpreter puts behind it, and the helpers that are particular to it."""

    @property
    def contract(self) -> str:
        comment = (self.go.text[line] for line in range(self.go.lines.start, self.go.line))
        return "\n".join(line.removeprefix("//").strip() for line in comment)

    def as_json(self) -> dict[str, object]:
        return {
            "contract": self.contract,
            "runtime": place(self.python),
            "go_runtime": place(self.go),
            "reference": list(map(place, self.reference)),
        }


def runtime_symbols() -> list[Symbol]:
    symbols = load_translation().program.symbols.values()
    return [symbol for symbol in symbols if symbol.is_runtime and symbol.role is not Role.ALIAS]


def find_runtime_name(query: str) -> RuntimeName | None:
    """By its name in Python or in Go, with or without its package."""
    name, program = query.strip().removesuffix("()").rpartition(".")[2], load_translation().program
    for symbol in runtime_symbols():
        if name in (symbol.name, program.go_name(symbol)):
            go = next(code for code in declared() if code.name == program.go_name(symbol))
            return RuntimeName(python_code(symbol), go, list(reference_for(go)))
    return None


def python_code(symbol: Symbol) -> Code:
    first, last = symbol.node.lineno, symbol.node.end_lineno or symbol.node.lineno
    text = {line: symbol.source.lines[line - 1] for line in range(first, last + 1)}
    return Code(Column.PYTHON, symbol.name, symbol.source.path, first, text)


def declarations(path: str, source: str) -> Iterator[Code]:
    lines = source.splitlines()
    for found in parse(source.encode()).declarations:
        text = {line: lines[line - 1] for line in range(found.start, found.end + 1)}
        yield Code(Column.GO, found.name, path, found.line, text)


def hand_written(folder: str) -> Iterator[Code]:
    for path in sorted((HAND_WRITTEN / folder).glob("*.go")):
        if not path.stem.endswith("_test"):
            yield from declarations(f"{folder}/{path.name}", path.read_text(encoding="utf-8"))


@cache
def declared() -> list[Code]:
    files = load_translation().runtime_files()
    generated = (code for file in files for code in declarations(file.path, file.text))
    return [*generated, *hand_written("objects")]


@cache
def interpreter() -> list[Code]:
    return list(hand_written("interpreter"))


def body(code: Code) -> str:
    return "\n".join(code.text[line] for line in range(code.line, code.lines.stop))


@cache
def mentions() -> Counter[str]:
    """How many declarations have or call each function."""
    return Counter(name for code in interpreter() for name in set(CALLED.findall(body(code))))


def reference_for(go: Code) -> Iterator[Code]:
    methods = [code for code in interpreter() if re.search(r"(Runtime|memory)\)", code.name)]
    if forwarded := re.search(r"(?:Host|Memory)(\.\w+)\(", body(go)):
        method = next(code for code in methods if code.name.endswith(forwarded[1]))
        own = {name for name in CALLED.findall(body(method)) if mentions()[name] <= FEW_USERS}
        helpers = (code for code in interpreter() if code.name.rpartition(".")[2] in own)
        yield from (method, *(code for code in helpers if code != method))
    elif re.match(r"type |\t", body(go)):
        # A type or a built-in class: the first declaration that names it is what stands for it.
        mention = re.compile(rf"objects\.{go.name}\b")
        everything = sorted(interpreter(), key=lambda code: code in methods)
        naming = (code for code in everything if any(map(mention.search, code.text.values())))
        yield from list(naming)[:1]
