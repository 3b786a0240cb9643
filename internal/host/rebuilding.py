"""Makes `code.replace` work on routed code, and `types.CodeType` safe with it.

A tail is written for one list of variables, constants and names. With another, it would hand the VM
the wrong values or crash the host. So the new code loses its tail, and is routed afresh.

Code that is rebuilt in any other way is checked when it is first called, by `original_bytecode`.
By then the host has run the tail, so the constructor refuses what would make that crash.
"""

from functools import update_wrapper
from itertools import compress, count
from operator import is_not
from types import CodeType
from typing import Any

from internal.host import memory
from internal.host.bytecode import decode, entries, fit_lines, handlers
from internal.host.hiding import CO_NO_MONITORING_EVENTS
from internal.host.routing import (
    TAIL_CONSTS,
    TAIL_NAMES,
    TAIL_STACK,
    can_suspend,
    cannot_run,
    has_tail,
    is_routed,
    local_names,
    route,
    without_tail,
)

_replace = CodeType.replace


def patch_code_type() -> None:
    for name in "replace", "__replace__":
        memory.replace_in_type(CodeType, name, update_wrapper(replace, _replace))
    memory.check_new_instances(CodeType, _has_room_for_tail)


def _has_room_for_tail(code: CodeType) -> bool:
    """Gives True, or raises. The host checks no instruction's index, nor the size of its stack."""
    if can_suspend(code) and has_tail(code):
        if code.co_stacksize < TAIL_STACK:
            raise cannot_run(code, "its co_stacksize is too small for what genmirror added")
        tables = {
            "LOAD_CONST": ("constants", len(code.co_consts)),
            "LOAD_ATTR": ("names", 2 * len(code.co_names)),  # the argument's low bit is a flag
            "IMPORT_NAME": ("names", len(code.co_names)),
            "MAKE_CELL": ("variables", len(local_names(code))),
        }
        for _, opname, oparg in decode(code.co_code):
            if opname in tables and oparg >= tables[opname][1]:
                raise cannot_run(code, f"it has lost {tables[opname][0]} that its bytecode uses")
    return True


def replace(code: CodeType, /, *args: Any, **changes: Any) -> CodeType:  # Any: the host checks them
    changed = _replace(code, *args, **changes)
    return _route_afresh(code, changed, changes) if is_routed(code) else changed


def _route_afresh(old: CodeType, new: CodeType, changes: dict[str, Any]) -> CodeType:
    _refuse_changes_to_the_tail(old, changes)
    body = without_tail(new) if has_tail(new) else new.co_code
    instructions = decode(body)
    is_generator = can_suspend(new) and "RETURN_GENERATOR" in [name for _, name, _ in instructions]

    # Routing declared every variable a cell. One that has since been renamed or removed is none.
    closure = [slot for _, name, slot in instructions if name == "MAKE_CELL"]
    plain = [name for slot, name in enumerate(new.co_varnames) if slot not in closure]
    gone = [name for name in old.co_varnames if name not in new.co_varnames]
    in_body = [2 * handler.start < len(body) for handler in handlers(new)]
    new = _replace(
        new,
        co_code=body,
        co_linetable=fit_lines(new.co_linetable, len(body) // 2),
        co_exceptiontable=b"".join(compress(entries(new.co_exceptiontable), in_body)),
        co_cellvars=tuple([name for name in new.co_cellvars if name not in plain + gone]),
        co_flags=new.co_flags & ~CO_NO_MONITORING_EVENTS,
    )
    if is_generator:
        new = _replace(
            new,
            co_consts=_without(new.co_consts, TAIL_CONSTS),
            co_names=_without(new.co_names, TAIL_NAMES),
            co_stacksize=max(new.co_stacksize - TAIL_STACK, 0),
        )
    return route(new)


def _refuse_changes_to_the_tail(old: CodeType, changes: dict[str, Any]) -> None:
    """A tool that counts from the end misses the function's items, so the old code would run."""
    for field, own in (
        ("co_code", len(without_tail(old))),
        ("co_consts", len(old.co_consts) - len(TAIL_CONSTS)),
        ("co_names", len(old.co_names) - len(TAIL_NAMES)),
    ):
        before, after = getattr(old, field), changes.get(field, ())
        changed = [*compress(count(), map(is_not, before, after, strict=False))]
        is_own_unchanged = len(after) == len(before) and min(changed, default=0) >= own
        if is_own_unchanged and before[own:] != after[own:]:
            raise cannot_run(old, f"only the items that genmirror added to {field} have changed")


def _without[T](table: tuple[T, ...], added: tuple[object, ...]) -> tuple[T, ...]:
    """If a tool has put more after them, the added items stay, so that no index moves."""
    last = table[-len(added) :]
    is_added = [*map(type, last)] == [*map(type, added)] and last == added
    return table[: -len(added)] if is_added else table
