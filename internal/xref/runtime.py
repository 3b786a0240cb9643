"""The names of the runtime: each one's contract, its Python, and the reference interpreter's Go."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from attrs import evolve, frozen

from internal.gogen.program import HANDLES
from internal.gogen.symbols import Role, Symbol
from internal.gogen.translation import load_translation
from internal.gotree.syntax import parse
from internal.mirror import ROOT, Source, load_mirror
from internal.mirror.syntax import lines_of
from internal.xref.columns import Code, Column, go_code, python_code
from internal.xref.sources import place

HAND_WRITTEN = ROOT / "internal/port/go"
SMALLER_LAYER = "internal/port/into/go/own_frames.go"
ONLY_IN_GO = ("Object", "ObjectHead", "None", "True", "False", "Visitor", "Decref", "ErrClear")
"""What a port supplies that Python has built in."""
ACCESSOR = re.compile(r"(Frame|ThreadState)(?:Get|Set|Clear)(\w+)")
CALLED = re.compile(r"(\w+)\(")
FEW_USERS = 3
"""A helper that is named in more places than this is too general to show."""
LONG_METHOD = 100
"""A method of more lines than this, such as the eval loop, is shown without its helpers."""


@frozen
class RuntimeName:
    go: Code
    """Where it is declared, under its contract."""
    python: Code | None = None
    in_smaller_layer: Code | None = None
    """Its declaration there, if the two layers have different contracts."""
    replaces: Code | None = None
    """If only the smaller layer asks for it, the translated Go that the larger has instead."""

    @property
    def spellings(self) -> list[str]:
        """Its name in Go, and then any that it has in the runtime's Python."""
        return [self.go.name, *(symbol.name for symbol in python_symbols().get(self.go.name, ()))]

    @property
    def contract(self) -> str:
        text = comment(self.go)
        if self.replaces:
            return f"{text}\n\nOnly the smaller layer asks for this."
        if self.in_smaller_layer:
            return f"{text}\n\nIn the smaller layer:\n{comment(self.in_smaller_layer)}"
        return text

    @cached_property
    def reference(self) -> Sequence[Code]:
        """What the reference interpreter puts behind it, and the helpers particular to that."""
        return [self.replaces] if self.replaces else list(reference_for(self.go))

    @property
    def shown(self) -> list[tuple[str, Code]]:
        """Its code, each piece with a label. A reference's own signature makes `go` needless."""
        python = [("Python", self.python)] if self.python else []
        go = [("Go", self.go)] if self.replaces or not (self.python and self.reference) else []
        return [*python, *go, *(("Reference", code) for code in self.reference)]

    def as_json(self) -> dict[str, object]:
        return {
            "contract": self.contract,
            "runtime": self.python and place(self.python),
            "go_runtime": place(self.go),
            "reference": list(map(place, self.reference)),
        }


@cache
def python_symbols() -> Mapping[str, list[Symbol]]:
    """By name in Go. `Py_INCREF` and `Py_XINCREF` are one function there."""
    program, found = load_translation().program, defaultdict(list)
    for symbol in program.symbols.values():
        if symbol.is_runtime and symbol.role is not Role.ALIAS:
            found[program.go_name(symbol)].append(symbol)
    return dict(found)


@cache
def runtime_names() -> list[RuntimeName]:
    python = {
        name: python_lines(first.name, first.source, first.node)
        for name, (first, *_) in python_symbols().items()
    }
    text = (ROOT / SMALLER_LAYER).read_text(encoding="utf-8")
    smaller = {code.name: code for code in declarations(SMALLER_LAYER, text)}
    larger = {code.name: code for code in reversed(declared())}
    names = [
        RuntimeName(larger[name], python.get(name), smaller.pop(name, None))
        for name in (*python, *ONLY_IN_GO)
    ]
    return [*names, *map(stand_in, smaller.values())]


def find_runtime_name(query: str) -> RuntimeName | None:
    """By its name in Python or in Go, with or without its package."""
    wanted = query.strip().removesuffix("()").rpartition(".")[2]
    return next((name for name in runtime_names() if wanted in name.spellings), None)


def stand_in(go: Code) -> RuntimeName:
    """A name that the smaller layer asks for in place of a function, a struct or a field."""
    program = load_translation().program
    mirrored = {program.go_name(program.symbols[c.name]): c for c in load_mirror().cited}
    structs = {handle: struct for struct, handle in HANDLES.items()}
    if cited := mirrored.get(structs.get(go.name, go.name)):
        return RuntimeName(go, python_code(cited, cited.name), replaces=go_code(cited))
    accessor = ACCESSOR.fullmatch(go.name)
    assert accessor, go.name
    field = next(f for f in program.fields[accessor[1]].values() if f.go == accessor[2])
    struct, line = go_code(mirrored[accessor[1]]), field.node.lineno
    text = {n: struct.text[n] for n, origin in struct.python_lines.items() if origin == line}
    return RuntimeName(
        go,
        python_lines(f"{accessor[1]}.{field.name}", field.owner.source, field.node),
        replaces=evolve(struct, name=f"{struct.name}.{field.go}", line=min(text), text=text),
    )


def python_lines(name: str, source: Source, node: ast.stmt) -> Code:
    text = {line: source.lines[line - 1] for line in lines_of(node)}
    return Code(Column.PYTHON, name, source.path, node.lineno, text)


def declarations(path: str, source: str) -> Iterator[Code]:
    lines = source.splitlines()
    for found in parse(source.encode()).declarations:
        text = {line: lines[line - 1] for line in range(found.start, found.end + 1)}
        yield Code(Column.GO, found.name, path, found.line, text)


def hand_written(folder: str) -> Iterator[Code]:
    for path in sorted((HAND_WRITTEN / folder).glob("*.go")):
        if not path.stem.endswith("_test"):
            yield from declarations(f"{folder}/{path.name}", path.read_text(encoding="utf-8"))


def declared() -> list[Code]:
    files = load_translation().runtime_files()
    generated = (code for file in files for code in declarations(file.path, file.text))
    return [*generated, *hand_written("objects")]


@cache
def interpreter() -> list[Code]:
    return list(hand_written("interpreter"))


def comment(code: Code) -> str:
    lines = (code.text[line] for line in range(code.lines.start, code.line))
    return "\n".join(line.strip().removeprefix("//").removeprefix(" ") for line in lines)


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
        called = CALLED.findall(body(method)) if len(method.text) <= LONG_METHOD else []
        own = {name for name in called if mentions()[name] <= FEW_USERS}
        helpers = (code for code in interpreter() if code.name.rpartition(".")[2] in own)
        yield from (method, *(code for code in helpers if code != method))
    elif re.match(r"type |\t", body(go)) or go.name in ONLY_IN_GO:
        # For a type or a built-in object, the first declaration that names it.
        mention = re.compile(rf"objects\.{go.name}(Object)?\b")
        everything = sorted(interpreter(), key=lambda code: code in methods)
        naming = (code for code in everything if any(map(mention.search, code.text.values())))
        yield from list(naming)[:1]
