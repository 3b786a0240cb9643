"""Showing a suspended frame on the stack while a throw() passes through it to its delegate."""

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

_OWN_FRAMES = 4
"""In C a delegation takes no depth. Here: _gen_throw, CallLinked, uncounted and a stand-in."""


@define(eq=False, repr=False, weakref_slot=False)
class _Link(FrameLocals):
    call: Callable[[], Result]


def CallLinked(gen: PyGenObject, function: Callable[..., Result], *args: object) -> Result:
    """Call a function as though the generator's frame were running and had called it."""
    frame = gen.gi_iframe
    frame.owner = gen
    try:
        instruction = frame.program.instructions[frame.instr_ptr]
        link = instruction.link or uncounted(SLACK, _compile_link, frame)
        view = _Link(frame, partial(function, *args))
        result: Result = uncounted(
            _OWN_FRAMES, stand_in.run, link, frame.f_funcobj.__globals__, view
        )
    except BaseException as err:
        return None, err
    finally:
        frame.owner = None
    return result


def _compile_link(frame: Frame) -> CodeType:
    instruction = frame.program.instructions[frame.instr_ptr]
    builder = stand_in.Builder(frame.f_code, instruction.position)
    builder.call_view()
    instruction.link = builder.finish()
    return instruction.link
