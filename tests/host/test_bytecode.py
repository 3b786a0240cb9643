"""The tricks that write bytecode: the assembler, borrowed opcodes, routing and stand-ins."""

import sys
from types import FunctionType, SimpleNamespace

import pytest

from internal.host import routing, stand_in
from internal.host.assembler import NOWHERE, Assembler, Label
from internal.host.borrowed import borrow, exception_matches, import_star
from objects import Generator
from vm import RunSource


def function_from(asm):
    bytecode, locations = asm.assemble(first_line=10)
    code = (lambda: None).__code__.replace(
        co_code=bytecode, co_linetable=locations, co_consts=tuple(asm.consts), co_firstlineno=10
    )
    return FunctionType(code, {})


@pytest.mark.parametrize("skipped", [0, 127, 128, 40_000])
def test_a_jump_lands_whatever_its_distance(skipped):
    asm, end = Assembler(), Label()
    asm.op("JUMP_FORWARD", end)
    for n in range(skipped):
        asm.load_const(n)
        asm.op("RETURN_VALUE")
    asm.place(end)
    asm.load_const("landed")
    asm.op("RETURN_VALUE")
    assert function_from(asm)() == "landed"


def test_the_host_reads_back_each_position():
    positions = [(10, 10, 0, 4), (5000, 5002, 70, 3), NOWHERE, (2, 2, None, None)]
    asm = Assembler()
    for position in positions:
        asm.position = position
        asm.op("LOAD_ATTR")  # with its caches, longer than one entry of the table
    assert list(dict.fromkeys(function_from(asm).__code__.co_positions())) == positions


def test_a_borrowed_opcode_has_the_hosts_result_and_message():
    negate = borrow(1, "UNARY_NEGATIVE")
    assert negate(3) == -3
    with pytest.raises(TypeError, match="bad operand type for unary -: 'str'"):
        negate("")


def test_matching_an_exception_asks_no_metaclass():
    class Agreeable(type):
        def __subclasscheck__(cls, other):
            return True

    class Anything(Exception, metaclass=Agreeable):
        pass

    assert exception_matches(KeyError(), (OSError, LookupError))
    assert not exception_matches(KeyError(), Anything)


def test_import_star_honours_all():
    namespace = {}
    import_star(SimpleNamespace(__all__=["a"], a=1, b=2), namespace)
    assert namespace == {"a": 1}


@pytest.mark.parametrize("statements", [1, 100, 20_000])
def test_routing_can_be_undone_whatever_the_length_of_the_jump(statements):
    source = "def g(a, b):\n" + "    b += 1\n" * statements + "    yield (lambda: a)(), b"
    original = compile(source, "", "exec").co_consts[0]
    routed = routing.route(original)
    assert routing.is_routed(routed) and not routing.is_routed(original)
    assert routing.route(routed) is routed
    assert routing.original_bytecode(routed) == original.co_code
    generator = FunctionType(routed, {})("cell", 0)
    assert type(generator) is Generator
    assert next(generator) == ("cell", statements)


def test_code_that_cannot_suspend_is_not_touched():
    code = compile("def f(): return [n for n in 'a']", "", "exec")
    assert routing.route(code) is code


def test_a_stand_in_has_the_guests_name_position_and_globals():
    guest = RunSource("def g():\n    yield", "guest.py")["g"]
    seen = []

    def handler(frame, arg):
        host = sys._getframe(1)
        code = host.f_code
        seen.extend([code.co_filename, code.co_name, host.f_lineno, host.f_globals["mark"], arg])
        seen.append(stand_in.stands_in_for(host) is frame)

    class View(dict):
        frame = SimpleNamespace(localsplus=[2])

    builder = stand_in.Builder(guest.__code__, (7, 7, 0, 1))
    builder.load_const(3)
    builder.compute("BINARY_OP", 0, pops=2, pushes=1)
    builder.call(handler, "arg")
    builder.leave(9)
    assert stand_in.run(builder.finish(), {"mark": "globals"}, View()) is None
    assert seen == ["guest.py", "g", 7, "globals", "arg", True]
    assert (View.frame.localsplus, View.frame.instr_ptr) == ([5], 9)
    assert stand_in.stands_in_for(sys._getframe()) is None
