"""CALL_INTRINSIC_1. Two of its functions exist for generators alone."""

from dis import _intrinsic_1_descs  # type: ignore[attr-defined]  # not in typeshed

from internal.host.borrowed import call_intrinsic, import_star
from objects.async_gen_value import _PyAsyncGenValueWrapperNew
from objects.code import CO_ASYNC_GENERATOR, CO_COROUTINE
from objects.errors import PyErr_ExceptionMatches, _PyErr_FormatFromCause
from objects.frame import Frame


def CALL_INTRINSIC_1(frame: Frame, oparg: int) -> None:
    stack, name = frame.localsplus, _intrinsic_1_descs[oparg]
    if name == "INTRINSIC_ASYNC_GEN_WRAP":
        stack[-1] = _PyAsyncGenValueWrapperNew(stack[-1])
    elif name == "INTRINSIC_STOPITERATION_ERROR":
        stack[-1] = stopiteration_error(frame, stack[-1])
    elif name == "INTRINSIC_IMPORT_STAR":
        import_star(stack[-1], frame.f_locals)
    else:
        stack[-1] = call_intrinsic(oparg)(stack[-1])


def stopiteration_error(frame: Frame, exc: BaseException) -> BaseException:
    """PEP 479: an escaping StopIteration would look like a return, so it becomes a RuntimeError.

    The compiler wraps every body in a handler that calls this.
    """
    flags = frame.f_code.co_flags
    if flags & CO_ASYNC_GENERATOR:
        kind = "async generator"
    else:
        kind = "coroutine" if flags & CO_COROUTINE else "generator"
    if PyErr_ExceptionMatches(exc, StopIteration):
        return _PyErr_FormatFromCause(RuntimeError, f"{kind} raised StopIteration", exc)
    if flags & CO_ASYNC_GENERATOR and PyErr_ExceptionMatches(exc, StopAsyncIteration):
        return _PyErr_FormatFromCause(RuntimeError, f"{kind} raised StopAsyncIteration", exc)
    return exc
