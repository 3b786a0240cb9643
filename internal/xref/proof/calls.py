"""Relates the two ways of calling a function.

The C leaves an error pending on the thread and returns NULL or a status. The mirror passes the
error and returns it. The C also writes results through pointers, and takes some arguments that it
never uses. All of this is worked out from the two signatures.
"""

import ast
from collections.abc import Mapping, Sequence
from enum import Enum
from functools import cached_property

from attrs import field, frozen

from internal.mirror.ownership import Ownership, ownership
from internal.xref.proof.facts import Facts
from internal.xref.proof.terms import (
    NONE,
    NULL,
    TSTATE,
    Number,
    Term,
    Unsupported,
    Value,
    is_constant,
    name,
    show,
)

ERRORS = ("Error", "BaseException")
THREAD, OUT, ARRAY = "PyThreadState*", "PyObject**", "PyObject*const*"
UNSET = Term("<unset>")
UNUSED = Term("<unused>")
NO_VALUE = Term("<no value>")
"""What stands beside an error: None or NULL. The mirror may not depend on which."""
AGAINST_THE_RULE = "{} with the error {}"
"""A result and an error that contradict each other. The mirror has no way to return this."""


class Role(Enum):
    """What one of the C's parameters is to the mirror."""

    GIVEN = "the mirror's next argument"
    THREAD = "the thread's state, which either side may pass or look up"
    OUT = "a pointer for a result"
    FLAG = "whether an error is pending, where the mirror has the error"
    EXTRA = "one that the mirror does not have"


@frozen
class Ending:
    """How a C function returns."""

    result: Value
    outs: tuple[Value, ...]
    """What it has written through its pointers."""
    pending: Value


@frozen(eq=False)
class Signature:
    """A function of the mirror or the runtime, with the C's parameters if it mirrors one."""

    node: ast.FunctionDef
    parameters: Mapping[str, str]
    """By name, each one's type. That of `*args` is `*`."""
    results: Sequence[str]
    is_mirrored: bool = False
    c_parameters: Mapping[str, str] = field(factory=dict)
    is_in_loop: bool = False
    """Whether the C is a part of the eval loop: an opcode, a label or its start."""

    @cached_property
    def ownership(self) -> Ownership:
        return ownership(self.node)

    @cached_property
    def error(self) -> str | None:
        """The parameter that stands for the pending error: the first that is an error."""
        return next((key for key, type in self.parameters.items() if type in ERRORS), None)

    @cached_property
    def gives_error(self) -> bool:
        return any(type in ERRORS for type in self.results)

    @property
    def gives_frame(self) -> bool:
        """Whether it tells the eval loop where to carry on."""
        return self.results[:1] == ["Frame"]

    @cached_property
    def has_count(self) -> bool:
        """Whether the C takes `*args` as a pointer and a count, and not as a tuple."""
        return ARRAY in self.c_parameters.values()

    @cached_property
    def given_count(self) -> int:
        """How many of the C's arguments the mirror's stand for."""
        own = (
            k for k, type in self.parameters.items() if k != self.error and type != "ThreadState"
        )
        return len([*own]) + self.has_count

    @cached_property
    def roles(self) -> Sequence[Role]:
        roles: list[Role] = []
        for key, type in self.c_parameters.items():
            if type in (THREAD, OUT):
                roles.append(Role.THREAD if type == THREAD else Role.OUT)
            elif key == self.error:
                roles.append(Role.FLAG)
            else:
                roles.append(
                    Role.GIVEN if roles.count(Role.GIVEN) < self.given_count else Role.EXTRA
                )
        return roles

    def split(self, arguments: Mapping[str, Value]) -> tuple[list[tuple[str, Value]], Value]:
        """The mirror's arguments in the C's terms, each with its type, and the error among them."""
        error = (
            value_to_c(arguments[self.error], self.parameters[self.error]) if self.error else NULL
        )
        own: list[tuple[str, Value]] = []
        for key, type in self.parameters.items():
            value = arguments[key]
            if type == "*":
                own += ((type, as_object(item, type)) for item in self.spread(value))
            elif self.is_result(key) and error != NULL and value in (NO_VALUE, NONE, NULL):
                own.append((type, NULL))
            elif type == "ThreadState" and value != TSTATE:
                raise Unsupported(f"{show(value)} as the thread's state")
            elif key != self.error and not (type == "ThreadState" and self.is_mirrored):
                own.append((type, value_to_c(value, type)))
        return own, error

    def is_result(self, key: str) -> bool:
        """Whether a parameter is a result that is passed on together with its error."""
        return self.parameters[key] == "object" and key in self.ownership.steals

    def spread(self, items: Value) -> Sequence[Value]:
        if not isinstance(items, tuple):
            return [items, length(items)] if self.has_count else [items]
        if not self.is_mirrored:
            return items
        if self.has_count and len(items) == 1 and is_constant(items[0]):
            return [items[0], 1]  # The C passes the address of a global variable.
        raise Unsupported(f"these arguments for {self.node.name}")

    def from_c(self, ending: Ending, facts: Facts) -> Value:
        """What the mirror returns for it."""
        result, error = ending.result, ending.pending
        values = [*result] if isinstance(result, tuple) else [result, *ending.outs]
        wanted = sum(type not in ERRORS for type in self.results)
        if len(values) > wanted:  # the first is void, or only says whether there is an error
            status = values.pop(0)
            if (
                "Error" in self.results
                and status != UNSET
                and facts.truth(status) != (error != NULL)
            ):
                return Term(AGAINST_THE_RULE, (status, error))
        if len(values) != wanted:
            raise Unsupported(f"results of {self.node.name} that do not match the C's")
        returned: list[Value] = []
        for type in self.results:
            if type in ERRORS:
                returned.append(NONE if error == NULL else error)
            elif type == "object" and self.gives_error and error != NULL:
                if (value := values.pop(0)) not in (NULL, UNSET):
                    return Term(AGAINST_THE_RULE, (value, error))
                returned.append(NO_VALUE)
            else:
                returned.append(value_from_c(values.pop(0), type, facts))
        return (*returned,) if returned[1:] else returned[0] if returned else NONE

    def as_objects(self, returned: Value) -> Value:
        """What the mirror has returned, with True and False told apart from 1 and NULL."""
        if not (isinstance(returned, tuple) and len(returned) == len(self.results)):
            return as_object(returned, "".join(self.results))
        has_error = self.gives_error and returned[-1] != NONE
        values: list[Value] = []
        for value, type in zip(returned, self.results, strict=True):
            is_absent = has_error and type == "object" and value in (NONE, NULL)
            values.append(NO_VALUE if is_absent else as_object(value, type))
        return (*values,)


def length(items: Value) -> Term:
    return Term("len({})", (items,))


def is_optional(type: str) -> bool:
    """Whether the mirror writes None for NULL."""
    return type in ("Error", "OrNull") or type.endswith("| None")


def value_to_c(value: Value, type: str) -> Value:
    if is_optional(type) and value == NONE:
        return NULL
    if is_optional(type) and value == NULL:
        return name("the runtime's NULL")
    return as_object(value, type)


def as_object(value: Value, type: str) -> Value:
    is_object = type in ("object", "*") or is_optional(type)
    return name(str(value)) if is_object and isinstance(value, bool | Number) else value


def value_from_c(value: Value, type: str, facts: Facts) -> Value:
    if type == "bool":
        return facts.truth(value)
    return NONE if is_optional(type) and not facts.truth(value) else value
