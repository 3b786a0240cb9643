"""The rule that gives each Python name its Go name."""

import re

STRUCT_PREFIX = re.compile(r"^(?:gi|cr|ag|ags|agt|agw|cw|tp|am|ml|co|f)_")
RESERVED = re.compile(
    "append|case|chan|const|default|defer|error|fallthrough|fmt|go|goto|interface|len|map|nil|"
    "objects|package|range|select|string|struct|switch|type|var"
)

MEMORY_CALLS = {
    "Py_INCREF": "Incref",
    "Py_XINCREF": "Incref",
    "Py_XNewRef": "NewRef",
    "Py_XSETREF": "SetRef",
    "PyObject_GC_New": "ObjectGCNew",
    "PyObject_GC_Del": "ObjectGCDel",
}
"""Names that the rule would spell badly. In Go one function serves whether or not nil may come."""


def exported(name: str) -> str:
    """`_PyGen_FetchStopIterationValue` as `GenFetchStopIterationValue`, `END_FOR` as `EndFor`.

    The C tells `_gen_throw` from `gen_throw` by an underscore, so that one becomes `GenThrowImpl`.
    """
    if name in MEMORY_CALLS:
        return MEMORY_CALLS[name]
    suffix = "Impl" if re.match(r"_[a-z]", name) else ""
    # `_PyEval_EvalFrame` would stutter.
    words = re.sub(r"^_?(?:Py|PY)(?:(\w+)_(?=\1\w))?", "", name).split("_")
    return "".join(w.title() if w.isupper() else w[:1].upper() + w[1:] for w in words) + suffix


def unexported(name: str) -> str:
    go = exported(name)
    go = go[:1].lower() + go[1:]
    return "fn" if go == "func" else f"{go}_" if RESERVED.fullmatch(go) else go


def local(name: str) -> str:
    return name if name == "_" else unexported(name)


def field(name: str) -> str:
    """`gi_frame_state` as `FrameState`."""
    return exported(STRUCT_PREFIX.sub("", name))


def method(name: str) -> str:
    """The method that calls a shared function, for a table of one of the other two types."""
    return name if is_method(name) else unexported(name)


def is_method(name: str) -> bool:
    """A function whose name is one capitalized word is a method of its first parameter."""
    return re.fullmatch(r"[A-Z][a-z]+", name) is not None
