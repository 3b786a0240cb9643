"""Reading and writing the host's bytecode. An index or a distance is in code units."""

import dis
from opcode import _inline_cache_entries, opmap, opname  # type: ignore[attr-defined]  # not in typeshed
from types import CodeType
from typing import NamedTuple

from internal.host.hiding import private_copy

_dis = private_copy(dis)


class Handler(NamedTuple):
    """An entry of the exception table."""

    start: int
    end: int
    target: int
    depth: int
    lasti: bool


def size_of(name: str) -> int:
    """The length of an instruction with its caches."""
    return 1 + int(_inline_cache_entries.get(name, 0))


def encode(name: str, arg: int = 0) -> bytes:
    """One instruction, with the prefixes that its argument needs and its empty caches."""
    units = bytes((opmap[name], arg & 0xFF)) + bytes(2 * size_of(name) - 2)
    while arg := arg >> 8:
        units = bytes((opmap["EXTENDED_ARG"], arg & 0xFF)) + units
    return units


def decode(bytecode: bytes) -> list[tuple[int, str, int]]:
    """The index, name and whole argument of each instruction."""
    unpacked = _dis._unpack_opargs(bytecode)
    return [(offset // 2, opname[op], arg or 0) for offset, _, op, arg in unpacked]


def handlers(code: CodeType) -> list[Handler]:
    entries = _dis._parse_exception_table(code)
    return [Handler(e.start // 2, e.end // 2, e.target // 2, e.depth, e.lasti) for e in entries]


def encode_handler(start: int, end: int, target: int) -> bytes:
    """An entry of the exception table, for a handler that starts with an empty stack."""
    entry = bytearray()
    for number in start, end - start, target, 0:
        digits = [number & 0x3F]
        while number := number >> 6:
            digits.insert(0, number & 0x3F | 0x40)
        entry += bytes(digits)
    entry[0] |= 0x80
    return bytes(entry)


def encode_lines(length: int, step: int | None = None) -> bytes:
    """Entries of the location table for some units with no columns, `step` lines further on.

    With no step, they have no line either.
    """
    table = bytearray()
    for left in range(length, 0, -8):
        table.append(0x80 | (15 if step is None else 13) << 3 | min(left, 8) - 1)
        if step is not None:
            number, step = -step << 1 | 1 if step < 0 else step << 1, 0
            while number >= 0x40:
                table.append(0x40 | number & 0x3F)
                number >>= 6
            table.append(number)
    return bytes(table)


def entries(table: bytes) -> list[bytes]:
    """The entries of a location or exception table. The top bit marks where each starts."""
    starts = [at for at, byte in enumerate(table) if byte & 0x80]
    return [table[start:end] for start, end in zip(starts, [*starts[1:], None], strict=False)]


def fit_lines(table: bytes, length: int) -> bytes:
    """A location table, cut or padded to cover exactly this many units."""
    fitted = bytearray()
    for entry in entries(table):
        if units := min(length, (entry[0] & 7) + 1):
            fitted += bytes([entry[0] & ~7 | units - 1]) + entry[1:]
            length -= units
    return bytes(fitted) + encode_lines(length)
