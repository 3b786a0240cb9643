"""`f_locals`: a frame's variables by name, read and written in place. Not part of genobject.c."""

from collections.abc import Iterator, Mapping, MutableMapping
from reprlib import recursive_repr
from types import CellType

from attrs import define

from objects.errors import NULL
from objects.frame import Frame


@define(eq=False, repr=False, weakref_slot=False)
class FrameLocals(MutableMapping[str, object]):
    frame: Frame

    def __getitem__(self, name: str) -> object:
        return snapshot(self.frame)[name]

    def __setitem__(self, name: str, value: object) -> None:
        frame = self.frame
        if name not in frame.program.local_names:
            if frame.f_locals is None:
                frame.f_locals = {}
            frame.f_locals[name] = value
            return
        slot = frame.program.local_names.index(name)
        if (cell := _cell_in(frame, slot)) is not None:
            cell.cell_contents = value
        else:
            frame.localsplus[slot] = value

    def __delitem__(self, name: str) -> None:
        if name in self.frame.program.local_names:
            raise ValueError("cannot remove local variables from FrameLocalsProxy")
        del (self.frame.f_locals or {})[name]

    def __iter__(self) -> Iterator[str]:
        return iter(snapshot(self.frame))

    def __len__(self) -> int:
        return len(snapshot(self.frame))

    def __or__(self, other: Mapping[str, object]) -> dict[str, object]:
        return {**self, **other}

    def __ror__(self, other: Mapping[str, object]) -> dict[str, object]:
        return {**other, **self}

    @recursive_repr("{...}")
    def __repr__(self) -> str:
        return repr(snapshot(self.frame))

    def copy(self) -> dict[str, object]:
        return snapshot(self.frame)


def _cell_in(frame: Frame, slot: int) -> CellType | None:
    value = frame.localsplus[slot]
    return value if slot in frame.program.cells and type(value) is CellType else None


def cell_value(cell: CellType) -> object:
    try:
        return cell.cell_contents
    except ValueError:
        return NULL


def variable(frame: Frame, slot: int) -> object:
    cell = _cell_in(frame, slot)
    return frame.localsplus[slot] if cell is None else cell_value(cell)


def variables(frame: Frame) -> dict[str, object]:
    """The variables that are set. Reading them runs no guest code."""
    names = enumerate(frame.program.local_names)
    return {name: value for slot, name in names if (value := variable(frame, slot)) is not NULL}


def snapshot(frame: Frame) -> dict[str, object]:
    """What `locals()` gives in a function: the variables, and any names stored beside them."""
    values = variables(frame)
    for name, value in (frame.f_locals or {}).items():
        values.setdefault(name, value)
    return values
