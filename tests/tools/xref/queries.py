"""Queries that both the command and the site's search must answer, with what they find."""

from internal.cpython.index import GENOBJECT
from internal.mirror import load_mirror
from internal.xref.columns import go_code

((CLOSE, AT_437),) = load_mirror().at(GENOBJECT, 437)
(GO_437,) = (a for a in go_code(CLOSE).anchors if 437 in a.c_lines)
PERMALINK = "https://github.com/python/cpython/blob/v3.14.7/Objects/genobject.c"

NAMES = {
    "gen_close": ["gen_close"],
    " gen_close() ": ["gen_close"],
    "SEND": ["SEND"],
    "yield_value": ["YIELD_VALUE"],
    "GenSendEx": ["gen_send_ex2"],
    "vm.GenSendEx": ["gen_send_ex2"],
    "vm.eval_gen.GenSendEx": ["gen_send_ex2"],
    "objects.generatorthrow": ["gen_throw"],
    "throw_here": ["_gen_throw"],
    "objects.Generator.Finalize": ["_PyGen_Finalize", "gen_dealloc"],
    "(*Generator).Close": ["gen_close"],
    "Generator.Send": ["gen_send_ex2", "gen_send_ex"],
    "objects.GenCloseIter": ["gen_close_iter"],
    "coroSendMethod": ["gen_send"],
    "PyGen_Type": ["PyGen_Type"],
    "gen_methods": ["gen_methods"],
    "PyGenObject": ["_PyGenObject"],
    "objects.Generator": ["PyGen_Type", "_PyGenObject"],
    "gi_frame_state": ["_PyGenObject"],
    "FOR_ITER_GEN": ["FOR_ITER_GEN"],
    "exception_unwind": ["exception_unwind"],
    "throwflag": ["_PyEval_EvalFrameDefault"],
    "close_on_genexit": ["_gen_throw"],
    "no_unwind_tools": ["gen_close"],
    "yield from": ["codegen_add_yield_from"],
    "async for": ["codegen_async_for"],
    "anext": ["builtin_anext_impl", "anextawaitable_iternext"],
    "set_asyncgen_hooks": ["sys_set_asyncgen_hooks"],
}

PLACES = {
    "410": ("gen_close", [410]),
    "genobject.c:410": ("gen_close", [410]),
    "genobject.c:409-410": ("gen_close", [409, 410]),
    "genobject.c:452-999": ("gen_close", [452, 453]),
    r"cpython\Objects\genobject.c:410": ("gen_close", [410]),
    "# C:437-438": ("gen_close", [437, 438]),
    "// C:410": ("gen_close", [410]),
    "# CPython: Objects/genobject.c:387 gen_close": ("gen_close", [387]),
    "// CPython: Objects/genobject.c:L410 gen_close (is_resume)": ("gen_close", [410]),
    f"{PERMALINK}#L409-L410": ("gen_close", [409, 410]),
    "bytecodes.c:1320": ("SEND", [1320]),
    "ceval.c:3570": ("_PyEval_GetANext", [3570]),
    "bytecodes.c:4020": ("_PUSH_FRAME", [4020]),
    "pycore_frame.h:47": ("PyFrameState", [47]),
    f"generator.py:{AT_437.line}": ("gen_close", list(AT_437.c_lines)),
    f"generator.go:{GO_437.line}": ("gen_close", list(AT_437.c_lines)),
    f"/home/me/genmirror/{CLOSE.path}:{AT_437.line}:9": ("gen_close", list(AT_437.c_lines)),
}
