"""What generators, coroutines and async generators share: the head of the struct, and type checks.

The C gives the three the same leading fields and casts between them. Here they have a base class,
and those fields keep the generator's names for all three.
"""

from collections.abc import Callable
from types import CodeType, GenericAlias
from typing import ClassVar, TypeIs

from attrs import define, field

import objects
from objects.frame import ErrStackItem, Frame, FrameState


@define(eq=False, repr=False, getstate_setstate=False)
class PyGenObject:
    gi_frame_state: FrameState
    gi_exc_state: ErrStackItem
    gi_name: str
    gi_qualname: str
    f_executable: CodeType
    """The frame's code, which outlasts the frame."""
    gi_iframe: Frame = field(init=False)
    """Absent in the state FRAME_CLEARED."""

    Finalize: ClassVar[Callable[[PyGenObject], None]]
    """The type's `tp_finalize`."""

    def __class_getitem__(cls, arguments: object) -> GenericAlias:
        return GenericAlias(cls, arguments)


# CPython: Objects/genobject.c:48 _PyGen_GetCode
def _PyGen_GetCode(gen: PyGenObject) -> CodeType:
    return gen.f_executable  # C:49


def PyGen_CheckExact(o: object) -> TypeIs[objects.Generator]:
    return type(o) is objects.Generator or type(o) is objects.IterableCoroutine


def PyCoro_CheckExact(o: object) -> TypeIs[objects.Coroutine]:
    return type(o) is objects.Coroutine


def PyAsyncGen_CheckExact(o: object) -> TypeIs[objects.AsyncGenerator]:
    return type(o) is objects.AsyncGenerator
