"""A small C file in CPython's style, and a mirror of it."""

from internal.cpython.index import GENOBJECT
from internal.cpython.indexing.cparse import build_index
from internal.cpython.perimeter import Perimeter
from internal.mirror import parse_mirror
from internal.mirror.excuses import parse_excuses
from internal.mirror.table import Table

C = """\
static int door_open(Door *);
#define DOOR_CAST(op) \\
    ((Door *)(op))

static int
door_open(Door *door)
{
    /* if (this) were code, it would return */
    if (door->locked) {
        PyErr_SetString(PyExc_OSError, "the door_state says return later");
        goto jammed;
    }
    else {
        door->gi_frame_state = OPEN;
    }
    return 0;

jammed:
    return -1;
}

static void
door_dealloc(Door *door)
{
    if (door->key) {
        free(door->key);
    }
}

PyDoc_STRVAR(door_doc,
"Opens.");

typedef struct {
    int locked;
} Door;

static PyMethodDef door_methods[] = {
    {NULL}
};
"""

MIRROR = '''\
# CPython: Objects/genobject.c:6 door_open
def door_open(door):
    """Open it."""
    if door.locked:  # C:9
        return jammed(OSError())  # C:10-11
    else:
        door.state = 1  # C:14
    return None  # C:16


# CPython: Objects/genobject.c:18 door_open
def jammed(err):
    return err  # C:19


# CPython: Objects/genobject.c:33 Door
class Door:
    locked: bool  # C:34


# CPython: Objects/genobject.c:37 door_methods
door_methods = []
'''

EXCUSES = '[c-api-only]\ndoor_dealloc = "the host frees it"\n'


def table(mirror=MIRROR, excuses=EXCUSES, c=C):
    return Table(
        build_index({GENOBJECT: c}),
        parse_mirror({"objects/door.py": mirror}),
        parse_excuses(excuses),
        Perimeter({}, {}),
    )


def edited(text, old, new):
    assert text.count(old) == 1
    return text.replace(old, new)
