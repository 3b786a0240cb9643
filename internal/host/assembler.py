"""A small assembler for the host's bytecode. Jumps go forward only."""

from collections.abc import Sequence
from opcode import _inline_cache_entries, opmap  # type: ignore[attr-defined]  # not in typeshed

type Position = tuple[int | None, int | None, int | None, int | None]
"""Line, end line, column and end column, as `co_positions` gives them."""

NOWHERE: Position = (None, None, None, None)

_EXTENDED_ARG = opmap["EXTENDED_ARG"]
_LONG_FORM, _NO_LOCATION = 0x80 | 14 << 3, 0x80 | 15 << 3
_ENTRY_UNITS = 8


class Label:
    """A place that a jump can name before it has been reached."""


def encode(opname: str, arg: int = 0) -> bytes:
    """One instruction, with the prefixes that its argument needs and its empty caches."""
    units = bytes((opmap[opname], arg & 0xFF)) + bytes(2 * _inline_cache_entries.get(opname, 0))
    while arg := arg >> 8:
        units = bytes((_EXTENDED_ARG, arg & 0xFF)) + units
    return units


class Assembler:
    """Collects instructions, with the constants and names that they use."""

    def __init__(self, consts: Sequence[object] = (), names: Sequence[str] = ()) -> None:
        self.consts = list(consts)
        self.names = list(names)
        self.position = NOWHERE
        self._items: list[tuple[str, int | Label, Position] | Label] = []

    def op(self, opname: str, arg: int | Label = 0) -> None:
        self._items.append((opname, arg, self.position))

    def place(self, label: Label) -> None:
        self._items.append(label)

    def name(self, name: str) -> int:
        if name not in self.names:
            self.names.append(name)
        return self.names.index(name)

    def load_const(self, value: object) -> None:
        self.op("LOAD_CONST", len(self.consts))
        self.consts.append(value)

    def load_attr(self, name: str) -> None:
        self.op("LOAD_ATTR", self.name(name) << 1)

    def assemble(self, first_line: int = 1) -> tuple[bytes, bytes]:
        """The bytecode and its location table."""
        # Working from the end means that a jump's distance is known when it is encoded.
        pieces: list[tuple[bytes, Position]] = []
        to_end: dict[Label, int] = {}
        units = 0
        for item in reversed(self._items):
            if isinstance(item, Label):
                to_end[item] = units
                continue
            opname, arg, position = item
            piece = encode(opname, units - to_end[arg] if isinstance(arg, Label) else arg)
            pieces.append((piece, position))
            units += len(piece) // 2
        pieces.reverse()
        return b"".join([piece for piece, _ in pieces]), _location_table(pieces, first_line)


def _location_table(pieces: list[tuple[bytes, Position]], previous_line: int) -> bytes:
    table = bytearray()
    for piece, (line, end_line, column, end_column) in pieces:
        for left in range(len(piece) // 2, 0, -_ENTRY_UNITS):
            length = min(left, _ENTRY_UNITS) - 1
            if line is None:
                table.append(_NO_LOCATION | length)
                continue
            step, previous_line = line - previous_line, line
            table.append(_LONG_FORM | length)
            for number in (
                -step << 1 | 1 if step < 0 else step << 1,
                (end_line or line) - line,
                0 if column is None else column + 1,
                0 if end_column is None else end_column + 1,
            ):
                while number >= 0x40:
                    table.append(0x40 | number & 0x3F)
                    number >>= 6
                table.append(number)
    return bytes(table)
