"""`f_locals`: a frame's variables by name, read and written in place. Not part of genobject.c."""

from collections.abc import Iterator, Mapping
from reprlib import recursive_repr
from types import CellType, NotImplementedType
from typing import TypeIs

from attrs import define

from internal.host.disguise import passes_for
from objects.code import CO_OPTIMIZED
from objects.errors import NULL
from objects.frame import Frame


@Mapping.register
@passes_for("FrameLocalsProxy")
@define(eq=False, repr=False, getstate_setstate=False, weakref_slot=False)
class FrameLocals:
    """`FrameLocalsProxy`. One is made at each resumption, and an abstract base would slow that."""

    frame: Frame

    def __getitem__(self, name: str) -> object:
        hash(name)
        value = snapshot(self.frame).get(name, NULL)
        if value is NULL:
            raise KeyError(f"local variable '{name!r}' is not defined")
        return value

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
        self.pop(name)

    def __contains__(self, name: object) -> bool:
        return name in snapshot(self.frame)

    def __iter__(self) -> Iterator[str]:
        return iter(list(snapshot(self.frame)))

    def __reversed__(self) -> list[str]:
        return list(reversed(snapshot(self.frame)))

    def __len__(self) -> int:
        return len(snapshot(self.frame))

    def __eq__(self, other: object) -> bool:
        if type(other) is FrameLocals:
            return self.frame is other.frame
        return snapshot(self.frame) == other if _is_mergeable(other) else NotImplemented

    def __or__(self, other: object) -> dict[str, object] | NotImplementedType:
        return {**self, **other} if _is_mergeable(other) else NotImplemented

    def __ror__(self, other: Mapping[str, object]) -> dict[str, object]:
        return {**other, **self}

    def __ior__(self, other: object) -> FrameLocals | NotImplementedType:
        if not _is_mergeable(other):
            return NotImplemented
        self.update(other)
        return self

    @recursive_repr("{...}")
    def __repr__(self) -> str:
        return repr(snapshot(self.frame))

    def copy(self) -> dict[str, object]:
        return snapshot(self.frame)

    def keys(self) -> list[str]:
        return list(snapshot(self.frame))

    def values(self) -> list[object]:
        return list(snapshot(self.frame).values())

    def items(self) -> list[tuple[str, object]]:
        return list(snapshot(self.frame).items())

    def get(self, name: str, default: object = None, /) -> object:
        return snapshot(self.frame).get(name, default)

    def setdefault(self, name: str, default: object = None, /) -> object:
        if name not in self:
            self[name] = default
        return self.get(name, default)

    def pop(self, name: str, /, *default: object) -> object:
        if name in self.frame.program.local_names:
            raise ValueError("cannot remove local variables from FrameLocalsProxy")
        return (self.frame.f_locals or {}).pop(name, *default)

    def update(self, other: object, /) -> None:
        if not _is_mergeable(other):
            raise TypeError("update() argument must be dict or another FrameLocalsProxy")
        for name, value in list(other.items()):
            self[name] = value


def _is_mergeable(o: object) -> TypeIs[dict[str, object]]:
    """A dict or a proxy, ours or the host's. Either can be read as a dict is."""
    return issubclass(type(o), dict) or type(o).__name__ == "FrameLocalsProxy"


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
    values: dict[str, object] = {}
    for slot, name in enumerate(frame.program.local_names):
        # A comprehension's variable may share its name with a free variable, and hides it.
        if (value := variable(frame, slot)) is not NULL:
            values.setdefault(name, value)
    return values


def snapshot(frame: Frame) -> dict[str, object]:
    """What `locals()` gives in a function: the variables, and any names stored beside them."""
    values = variables(frame)
    if values and not frame.f_code.co_flags & CO_OPTIMIZED:
        return values  # a comprehension in top-level code sees only its own
    for name, value in (frame.f_locals or {}).items():
        values.setdefault(name, value)
    return values
