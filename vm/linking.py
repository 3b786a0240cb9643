"""Showing a frame on the stack outside any block: as a throw() passes through, or as it unwinds."""

from collections.abc import Callable
from functools import partial
from types import CodeType

from attrs import define

from internal.host import stand_in
from internal.host.recursion import SLACK, uncounted
from objects.errors import Result
from objects.frame import Frame
from objects.frame_locals import FrameLocals
from objects.genobject import PyGenObject

_OWN_FRAMES = 5
"""In C this takes no depth. Here: _gen_throw, CallLinked, call_from, uncounted, a stand-in."""


@define(eq=False, repr=False, weakref_slot=False)
class _Link(FrameLocals):
    call: Callable[[], object]


def CallLinked(gen: PyGenObject, function: Callable[..., Result], *args: object) -> Result:
    """Call a function as though the generator's frame were running and had called it."""
    frame = gen.gi_iframe
    frame.owner = gen
    try:
        return call_from(frame, partial(function, *args))
    except BaseException as err:
        return None, err
    finally:
        frame.owner = None


def call_from[R](frame: Frame, call: Callable[[], R]) -> R:
    """Make a call with a frame showing on the stack, at the instruction where it stands."""
    instruction = frame.program.instructions[frame.instr_ptr]
    link = instruction.link or uncounted(SLACK, _compile_link, frame)
    globals = frame.f_funcobj.__globals__
    result: R = uncounted(_OWN_FRAMES, stand_in.run, link, globals, _Link(frame, call))
    return result


def _compile_link(frame: Frame) -> CodeType:
    instruction = frame.program.instructions[frame.instr_ptr]
    builder = stand_in.Builder(frame.f_code, instruction.position)
    builder.call_view()
    instruction.link = builder.finish()
    return instruction.link
