"""What a frame object does to the generator that it belongs to."""

from objects.generator import Finalize
from objects.runtime import PyErr_SetString, PyExc_RuntimeError, Result
from objects.structs import FRAME_EXECUTING, FRAME_STATE_SUSPENDED, PyGenObject


# CPython: Objects/frameobject.c:1994 frame_clear_impl
def frame_clear_impl(gen: PyGenObject) -> Result:
    """`frame.clear()`, for a frame object that belongs to this generator."""
    if gen.gi_frame_state is FRAME_EXECUTING:  # C:1999
        msg = "cannot clear an executing frame"  # C:2000, 2016-2017
        return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:2000, 2016-2018
    # Closing it instead would let `traceback.clear_frames` kill a task that is still in use
    # (gh-79932).
    if FRAME_STATE_SUSPENDED(gen.gi_frame_state):  # C:2002
        msg = "cannot clear a suspended frame"  # C:2003, 2020-2021
        return None, PyErr_SetString(PyExc_RuntimeError, msg)  # C:2003, 2020-2022
    # What is left has finished or not started. A coroutine that has not started only gets its
    # "never awaited" warning: it keeps its variables, and can still be run.
    Finalize(gen)  # C:2005
    return None, None  # C:2014
