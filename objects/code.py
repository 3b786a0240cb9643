"""What the compiler tells the generator machinery: flags on the code, and RESUME's argument."""

# CPython: Include/cpython/code.h:123 CO_GENERATOR
CO_GENERATOR = 0x20
# CPython: Include/cpython/code.h:127 CO_COROUTINE
CO_COROUTINE = 0x80
# CPython: Include/cpython/code.h:128 CO_ITERABLE_COROUTINE
CO_ITERABLE_COROUTINE = 0x100
"""Set by `types.coroutine`, on a generator that may be awaited and may await (PEP 492)."""
# CPython: Include/cpython/code.h:129 CO_ASYNC_GENERATOR
CO_ASYNC_GENERATOR = 0x200

# CPython: Include/internal/pycore_opcode_utils.h:79 RESUME_AT_FUNC_START
RESUME_AT_FUNC_START = 0
# CPython: Include/internal/pycore_opcode_utils.h:80 RESUME_AFTER_YIELD
RESUME_AFTER_YIELD = 1
# CPython: Include/internal/pycore_opcode_utils.h:81 RESUME_AFTER_YIELD_FROM
RESUME_AFTER_YIELD_FROM = 2
# CPython: Include/internal/pycore_opcode_utils.h:82 RESUME_AFTER_AWAIT
RESUME_AFTER_AWAIT = 3
# CPython: Include/internal/pycore_opcode_utils.h:84 RESUME_OPARG_LOCATION_MASK
RESUME_OPARG_LOCATION_MASK = 0x3
"""The part of RESUME's argument that holds one of the four values above."""
# CPython: Include/internal/pycore_opcode_utils.h:85 RESUME_OPARG_DEPTH1_MASK
RESUME_OPARG_DEPTH1_MASK = 0x4
"""Set when the only handler around a yield is the one that the compiler adds for PEP 479."""
