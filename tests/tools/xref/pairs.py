"""Small pairs of C and Python, written for the tests of the proof. None is CPython's."""

import re
from copy import copy
from textwrap import dedent

from internal.cpython.ctext import split_lines
from internal.cpython.index import BYTECODES, GENOBJECT
from internal.cpython.indexing.cparse import build_index
from internal.mirror import parse_mirror, parse_source, read_texts, runtime_paths
from internal.xref.proof.c_program import GENERATED, CProgram
from internal.xref.proof.program import Program
from internal.xref.proof.rules import load_rules

C = """\
#define HEAVY 0x4
#define IS_SHUT(S) ((S) >= SHUT)

typedef enum {
    AJAR = -1,
    OPEN,
    SHUT,
    LOCKED = 5
} DoorState;

static PyObject *
door_knock(Door *door, PyObject *visitor)
{
    if (IS_SHUT(door->state) && !(door->flags & HEAVY)) {
        PyErr_Format(PyExc_TypeError, "no entry for %.100s", Py_TYPE(visitor)->tp_name);
        return NULL;
    }
    PyObject *bell = door->bell;
    if (bell == NULL) {
        Py_RETURN_NONE;
    }
    Py_INCREF(bell);
    door->state = AJAR;
    PyObject *answer = PyObject_CallOneArg(bell, visitor);
    door->state = OPEN;
    Py_DECREF(bell);
    return answer;
}

static int
door_enter(Door *door, PyObject *visitor, PyObject **reply)
{
    PyObject *answer = door_knock(door, visitor);
    if (!answer) {
        goto refused;
    }
    Py_XSETREF(door->guest, Py_NewRef(visitor));
    *reply = answer;
    return 0;
refused:
    if (PyErr_ExceptionMatches(PyExc_StopIteration)) {
        PyErr_Clear();
        *reply = Py_False;
        return 0;
    }
    return -1;
}

static void
door_rattle(Door *door, int times)
{
    for (int i = 0; i < times; ++i) {
        PyObject_ClearWeakRefs(door);
    }
    Py_CLEAR(door->guest);
}

static PyMethodDef door_methods[] = {
    {"knock", door_knock, METH_O, NULL},
    {NULL, NULL}
};

PyTypeObject Door_Type = {
    PyVarObject_HEAD_INIT(&PyType_Type, 0)
    "door",
    sizeof(Door),
    0,
    .tp_iter = PyObject_SelfIter,
    .tp_methods = door_methods,
};
"""

OPCODES = """\
    inst(SWAP_OUT, (old, new -- new)) {
    }
"""

GENERATED_C = """\
        TARGET(SWAP_OUT) {
            frame->instr_ptr = next_instr;
            next_instr += 2;
            _PyStackRef old = stack_pointer[-2];
            #ifdef Py_DEBUG
            not_compiled();
            #endif
            PyObject *items = PyObject_GetIter(PyStackRef_AsPyObjectBorrow(stack_pointer[-1]));
            if (items == NULL) {
                JUMP_TO_LABEL(error);
            }
            stack_pointer[-2] = stack_pointer[-1];
            stack_pointer[-1] = PyStackRef_FromPyObjectSteal(items);
            PyStackRef_CLOSE(old);
            JUMPBY(oparg);
            DISPATCH();
        }
"""

PYTHON = '''\
HEAVY = 4

class DoorState(IntEnum):
    AJAR = -1
    OPEN = 0
    SHUT = 1
    LOCKED = 5

AJAR = DoorState.AJAR
OPEN = DoorState.OPEN
SHUT = DoorState.SHUT
LOCKED = DoorState.LOCKED

class Door:
    state: DoorState
    flags: int
    bell: OrNull
    guest: object

class PyMethodDef:
    ml_name: str

class PyTypeObject:
    tp_name: str

def PyObject_SelfIter(o: object) -> Result:
    return Py_NewRef(o), None

def IS_SHUT(state: DoorState) -> bool:
    return state is SHUT or state is LOCKED

def door_knock(door: Door, visitor: object) -> Result:
    """Ring the bell."""
    if IS_SHUT(door.state) and door.flags & HEAVY == 0:
        return None, PyErr_SetString(PyExc_TypeError, f"no entry for {tp_name(visitor, 100)}")
    bell = door.bell
    if bell is None:
        return None, None
    Py_INCREF(bell)
    door.state = AJAR
    answer, err = PyObject_CallFunctionObjArgs(bell, visitor)
    door.state = OPEN
    del bell
    return answer, err

def door_enter(door: Door, visitor: object) -> Result:
    answer, err = door_knock(door, visitor)
    if err is not None:
        return refused(err)
    door.guest = Py_XSETREF(door.guest, Py_NewRef(visitor))
    return answer, None

def refused(err: Stolen[BaseException]) -> Result:
    if PyErr_GivenExceptionMatches(PyErr_GetRaisedException(err), PyExc_StopIteration):
        del err
        return False, None
    return None, err

def door_rattle(door: Door, times: int) -> None:
    i = 0
    while i < times:
        PyObject_ClearWeakRefs(door)
        i += 1
    del door.guest

door_methods: tuple = (PyMethodDef("knock", meth_o=door_knock),)

Door_Type: PyTypeObject[Door] = PyTypeObject(
    tp_name="door",
    tp_iter=PyObject_SelfIter,
    tp_methods=door_methods,
)

def SWAP_OUT(tstate: ThreadState, frame: Frame, oparg: int) -> tuple[Frame, Error]:
    items, err = call_slot(_PyFrame_StackPeek(frame), "tp_iter")
    if err is not None:
        return frame, err
    new = _PyFrame_StackPop(frame)
    _PyFrame_StackPop(frame)
    _PyFrame_StackPush(frame, new)
    _PyFrame_StackPush(frame, items)
    frame.next_instr += oparg
    return frame, None
'''


def program(c=C, python=PYTHON, departures=()):
    """Each definition of the Python cites the C's of the same name, if there is one."""
    texts = {GENOBJECT: dedent(c), BYTECODES: OPCODES, GENERATED: GENERATED_C}
    index = build_index(texts)
    symbols = {**index.files[GENOBJECT].symbols, **index.files[BYTECODES].symbols}

    def cite(match):
        symbol = symbols.get(match[1])
        mark = f"CPython: {symbol.file}:{symbol.line} {symbol.name}" if symbol else "ours"
        return f"# {mark}\n{match[0]}"

    python = re.sub(r"^(?:def |class )?(\w+)(?=[(:]| = \d)", cite, dedent(python), flags=re.M)
    lines = {path: split_lines(text) for path, text in texts.items()}
    runtime = [parse_source(*item) for item in read_texts(runtime_paths()).items()]
    rules = copy(load_rules())
    rules.departures = departures
    return Program(CProgram(index, lines, rules), parse_mirror({"objects/toy.py": python}), runtime)
