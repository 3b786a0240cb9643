"""Each opcode that the compiler can emit has one definition, which the VM is seen to run."""

import dis
import opcode
from types import CellType, CodeType, FunctionType

import pytest

from internal.host.routing import route
from tests.mirror.differential.harness import observe
from tests.mirror.differential.language import PROGRAMS
from vm.interpreter.opcodes import HANDLERS
from vm.interpreter.program import watch

NEVER_EMITTED = {
    "CACHE": "room for the host's inline caches",
    "RESERVED": "a number that is kept free",
    "ENTER_EXECUTOR": "written by the JIT",
    "EXIT_INIT_CHECK": "part of the host's shim around __init__",
    "INTERPRETER_EXIT": "part of the host's entry frame",
}
EMITTED = {
    name
    for name, number in opcode.opmap.items()
    if number < 256 and not name.startswith("INSTRUMENTED_") and name not in NEVER_EMITTED
}

# Only class bodies and annotation scopes have these, and neither can suspend.
CLASS_BODY = """
def enclosing(free):
    class Body:
        global copy
        copy = free
        def method(self) -> outside: ...
"""
IN_CLASSES_ONLY = {"LOAD_LOCALS", "LOAD_FROM_DICT_OR_DEREF", "LOAD_FROM_DICT_OR_GLOBALS"}


@pytest.fixture
def ran():
    """The names of the opcodes that the VM has run. Each is held to `dis.stack_effect`."""
    names, last, wrong = set(), {}, []

    def observer(frame, instruction):
        names.add(instruction.opname)
        before, depth = last.get(id(frame), (None, 0))
        is_start = instruction.index == frame.program.start + 1
        if before and not is_start and not is_handler(frame, instruction):
            has_jumped = instruction.index != before.next
            effect = dis.stack_effect(opcode.opmap[before.opname], before.oparg, jump=has_jumped)
            # A `for` loop that ends with no value also skips the END_FOR that would pop one.
            effect -= before.opname == "FOR_ITER" and instruction.opname == "POP_ITER"
            if len(frame.stack) != depth + effect:
                wrong.append((before.opname, len(frame.stack) - depth, effect))
        last[id(frame)] = instruction, len(frame.stack)

    watch(observer)
    yield names
    watch(None)
    assert wrong == []


def is_handler(frame, instruction):
    return instruction.index in [i.catch[2] for i in frame.program.instructions if i.catch[0]]


def test_the_compared_programs_run_every_opcode(ran):
    for title in PROGRAMS:
        for source in PROGRAMS[title]:
            observe(source, ["g = f()", "drive(g)", "g = f()", "drive(g, 1)"], mirrored=True)
    # The host runs a function's prologue, and the call its RETURN_GENERATOR.
    assert EMITTED - ran - IN_CLASSES_ONLY == {"COPY_FREE_VARS", "RETURN_GENERATOR"}


def nested(code, name):
    return next(c for c in code.co_consts if isinstance(c, CodeType) and c.co_name == name)


def as_generator(code, namespace, **cells):
    """Run code that has no handlers, made into a generator's by hand, to its end on the VM."""
    at = next(i.offset for i in dis.get_instructions(code) if i.opname == "RESUME")
    head = bytes([opcode.opmap["RETURN_GENERATOR"], 0, opcode.opmap["POP_TOP"], 0])
    code = code.replace(
        co_code=code.co_code[:at] + head + code.co_code[at:],
        co_linetable=bytes([0xF9]) + code.co_linetable,  # two more units, with no position
        co_flags=code.co_flags | 0x20,
    )
    closure = tuple(CellType(cells[name]) for name in code.co_freevars)
    gen = FunctionType(route(code), namespace, None, (1,), closure)()
    with pytest.raises(StopIteration) as stop:
        next(gen)
    return stop.value.value


def test_opcodes_of_class_scopes(ran):
    body = nested(nested(compile(CLASS_BODY, "<class>", "exec"), "enclosing"), "Body")
    for namespace, expected in ({}, "cell"), ({"free": "local"}, "local"):
        as_generator(body, namespace, free="cell")
        assert namespace["copy"] == expected
    annotate = nested(body, "__annotate__")
    for members, expected in ({}, "global"), ({"outside": "member"}, "member"):
        annotations = as_generator(annotate, {"outside": "global"}, __classdict__=members)
        assert annotations == {"return": expected}
    assert ran >= IN_CLASSES_ONLY


def test_every_opcode_has_a_definition():
    assert set(HANDLERS) - {"INTERPRETER_EXIT"} == EMITTED
