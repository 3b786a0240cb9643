"""The tricks that read and write bytecode: borrowed opcodes and routing."""

import dis
from types import FunctionType, SimpleNamespace

import pytest

from internal.host import bytecode, routing
from internal.host.borrowed import borrow, exception_matches, import_star
from objects import Generator


def test_the_host_reads_back_what_is_encoded():
    units = bytecode.encode("LOAD_ATTR", 70_000) + bytecode.encode("NOP")
    assert bytecode.decode(units)[2:] == [(2, "LOAD_ATTR", 70_000), (12, "NOP", 0)]
    code = (lambda: None).__code__.replace(
        co_code=bytecode.encode("NOP") * 13,
        co_firstlineno=5000,
        co_linetable=bytecode.encode_lines(10, -4990) + bytecode.encode_lines(3),
        co_exceptiontable=bytecode.encode_handler(70, 5000, 300_000),
    )
    assert [position[0] for position in code.co_positions()] == [10] * 10 + [None] * 3
    assert [entry[:4] for entry in dis.Bytecode(code).exception_entries] == [
        (140, 10_000, 600_000, 0)
    ]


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
