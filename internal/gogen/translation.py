"""The whole mirror as Go files, with the way from each line of Python to its Go and back."""

import ast
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property

from attrs import frozen

from internal.gogen.declarations import file_lines
from internal.gogen.kinds import kind_lines
from internal.gogen.layout import Line, block, line, render, separated
from internal.gogen.program import Program, read_program
from internal.gogen.prose import Prose
from internal.gogen.runtime import ABOUT, runtime_lines
from internal.mirror import PACKAGES, Source

DEFAULT_MODULE = "genmirror"


@frozen
class GoDefinition:
    """A function, type, constant or table. Lines are counted from 1."""

    python_name: str
    name: str
    """Such as `GeneratorClose` or `(*Generator).Finalize`."""
    path: str
    start: int
    """The first line of its doc comment."""
    line: int
    end: int

    @property
    def qualified(self) -> str:
        """Such as `objects.GeneratorClose`."""
        return f"{self.path.partition('/')[0]}.{self.name}"

    @property
    def location(self) -> str:
        return f"{self.path}:{self.line}"


@frozen
class GoFile:
    path: str
    """Such as `objects/generator.go`."""
    lines: tuple[str, ...]
    origins: tuple[int | None, ...]
    """For each line, that of the Python statement, field, row or comment that it begins."""
    definitions: Mapping[str, GoDefinition]
    """By Python name."""

    @property
    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines)

    def go_line(self, python_line: int) -> int | None:
        """The line for the Python that starts on this one, or else most closely above it."""
        known = sorted((origin, n) for n, origin in enumerate(self.origins, 1) if origin)
        position = bisect_right(known, python_line, key=lambda pair: pair[0])
        return self.origins.index(known[position - 1][0]) + 1 if position else None

    def python_line(self, go_line: int) -> int | None:
        """The line for the Go that starts on this one, or else most closely above it."""
        return next(filter(None, reversed(self.origins[:go_line])), None)


class Translation:
    """Each file is translated when it is first asked for."""

    def __init__(self, program: Program, module: str = DEFAULT_MODULE) -> None:
        self.program, self.module, self.prose = program, module, Prose(program)
        self.sources = {source.path: source for source in program.mirror}
        self.translated: dict[str, GoFile] = {}

    def file(self, python_path: str) -> GoFile:
        """The Go for a file of the mirror, such as `objects/generator.py`."""
        if python_path not in self.translated:
            self.translated[python_path] = self.translate(self.sources[python_path])
        return self.translated[python_path]

    def definition(self, python_path: str, name: str) -> GoDefinition | None:
        return self.file(python_path).definitions.get(name)

    @cached_property
    def files(self) -> tuple[GoFile, ...]:
        """One for each file of the mirror."""
        return tuple(map(self.file, self.sources))

    def kinds(self) -> GoFile:
        return self.go_file("objects/kinds.go", kind_lines(self.program))

    def runtime_files(self) -> Iterator[GoFile]:
        yield self.kinds()
        for package in PACKAGES:
            lines = runtime_lines(self.program, self.prose, package)
            about = self.prose.paragraphs(ABOUT.format(package=package))
            yield self.go_file(f"{package}/runtime.go", lines, about)

    def translate(self, source: Source) -> GoFile:
        about = self.prose.paragraphs(ast.get_docstring(source.tree) or "")
        body = file_lines(self.program, self.prose, source)
        return self.go_file(source.path.removesuffix(".py") + ".go", body, about)

    def go_file(self, path: str, body: Sequence[Line], about: Sequence[Line] = ()) -> GoFile:
        package = line(f"package {path.partition('/')[0]}")
        lines = separated([about, [package], self.imports(body), body])
        texts = render(lines)
        found = (
            locate(line.defines, path, texts, number)
            for number, line in enumerate(lines, 1)
            if line.defines
        )
        origins = tuple(line.origin for line in lines)
        return GoFile(path, tuple(texts), origins, {d.python_name: d for d in found})

    def imports(self, body: Sequence[Line]) -> list[Line]:
        cells = (cell for line in body for cell in line.cells if not cell.startswith("//"))
        used = set(re.findall(r"\b(\w+)\.[A-Z]", " ".join(cells)))
        standard = [line('"fmt"')] if "fmt" in used else []
        own = [line(f'"{self.module}/{package}"') for package in PACKAGES if package in used]
        if len(standard + own) < 2:
            return [line(f"import {only.cells[0]}") for only in standard + own]
        return block("import (", separated([standard, own]), ")")


def locate(python_name: str, path: str, lines: Sequence[str], number: int) -> GoDefinition:
    start = end = number
    while lines[start - 2].startswith("//"):
        start -= 1
    heading = lines[number - 1]
    if heading.endswith("{") or "const (" in lines[number : number + 3]:
        while not lines[end - 1].startswith(("}", ")")):
            end += 1
    words = re.findall(r"\w+", heading)
    name = f"(*{words[2]}).{words[3]}" if heading.startswith("func (") else words[1]
    return GoDefinition(python_name, name, path, start, number, end)


@cache
def load_translation(own_frames: bool = False) -> Translation:
    """The translation of the mirror that is installed."""
    return Translation(read_program(own_frames=own_frames))
