"""The mirrored functions at which something happens that a trace has an event for."""

from typing import Any

from objects import NULL, async_gen, async_gen_asend, async_gen_athrow, structs
from objects.generator import GeneratorSend, PyGen_am_send, gen_iternext
from vm import bytecodes, ceval

SENDS: dict[object, str] = {GeneratorSend: "send", gen_iternext: "next", PyGen_am_send: "am_send"}
SWITCHES_TO_A_FRAME = ceval.start_frame, bytecodes._PUSH_FRAME
LEAVES_A_FRAME = bytecodes.YIELD_VALUE, bytecodes.RETURN_VALUE, ceval.exit_unwind
FINDS_A_DELEGATE: dict[object, str] = {
    bytecodes.GET_YIELD_FROM_ITER: "yield from",
    bytecodes.GET_AWAITABLE: "await",
    bytecodes.GET_ANEXT: "async for",
}
MAKES_AN_AWAITABLE: dict[object, str] = {
    async_gen.async_gen_anext: "__anext__",
    async_gen.async_gen_asend: "asend",
    async_gen.async_gen_athrow: "athrow",
    async_gen.async_gen_aclose: "aclose",
}
DRIVES_AN_AWAITABLE: dict[object, str] = {
    async_gen_asend.async_gen_asend_send: "send",
    async_gen_asend.async_gen_asend_throw: "throw",
    async_gen_asend.async_gen_asend_close: "close",
    async_gen_athrow.async_gen_athrow_send: "send",
    async_gen_athrow.async_gen_athrow_throw: "throw",
    async_gen_athrow.async_gen_athrow_close: "close",
}


def method_that_made(awaitable: Any) -> str:  # Any: either of the two kinds
    if type(awaitable) is structs.AsyncGenASend:
        return "__anext__" if awaitable.ags_sendval is NULL else "asend"
    return "aclose" if awaitable.agt_args is None else "athrow"
