"""Some lines of a C function, with where to find them in the mirror and in gopy."""

from collections.abc import Iterable
from functools import cache

from attrs import frozen

from internal.trace.passages import CLine
from internal.xref.anchors import format_lines, load_mirror
from internal.xref.ctext import CText
from internal.xref.gopy import GoName, go_name
from internal.xref.index import permalink


@frozen
class Statement:
    """A statement of the mirror."""

    function: str
    path: str
    line: int
    text: str

    @property
    def name(self) -> str:
        return self.function.rpartition(".")[2]


@frozen
class Place:
    file: str
    symbol: str
    lines: tuple[int, ...]

    @property
    def numbers(self) -> str:
        return format_lines(self.lines)

    @property
    def citation(self) -> str:
        return f"{self.file}:{self.numbers}"

    @property
    def short_citation(self) -> str:
        return self.citation.rpartition("/")[2]

    @property
    def permalink(self) -> str:
        return permalink(self.file, self.lines[0], self.lines[-1])

    @property
    def statements(self) -> list[Statement]:
        return list(dict.fromkeys(statement_at(self.file, line) for line in self.lines))

    @property
    def mirror(self) -> Statement:
        return statement_at(self.file, self.lines[0])

    @property
    def go(self) -> GoName:
        return go_name(self.symbol)

    def source(self, c_text: CText) -> list[tuple[str, str]]:
        """Numbered lines to read: the C's if it is at hand, or else the mirror's."""
        if self.file in c_text:
            return [(str(line), c_text[self.file][line - 1].strip()) for line in self.lines]
        return [(f"{s.path}:{s.line}", s.text) for s in self.statements]


@cache
def statement_at(file: str, line: int) -> Statement:
    mirror = load_mirror()
    function, anchor = mirror.at(file, line)[0]
    text = mirror.sources[function.path][anchor.line - 1].strip()
    return Statement(function.dotted, function.path, anchor.line, text)


def places(lines: Iterable[CLine]) -> tuple[Place, ...]:
    """Gather lines by function, keeping the order in which the functions come."""
    gathered: dict[tuple[str, str], set[int]] = {}
    for file, symbol, line in lines:
        gathered.setdefault((file, symbol), set()).add(line)
    return tuple(Place(*key, tuple(sorted(numbers))) for key, numbers in gathered.items())
