"""The Go that comes from the runtime's signatures: what a port supplies."""

from internal.gogen import names
from internal.gogen.layout import Line, block, line, separated
from internal.gogen.program import Program
from internal.gogen.prose import Prose
from internal.gogen.symbols import Role, Symbol
from internal.gogen.types import NOTHING, Kind

ABOUT = """\
This file lists all that package {package} needs from an interpreter. A port rewrites it:
keep the names and signatures, and put your own types, values and bodies behind
them. Whatever is left out is a compile error.

As written, each function passes its call to Host, so that the tests and the example can stand in
for an interpreter."""

BASICS = """\
// Object is any Python object, and nil is the C's NULL. Objects are compared
// with ==, and so are errors, which are the port's own too.
type Object any

// ObjectHead is embedded in each struct that is an object, as PyObject_HEAD is.
// The translated code names none of its fields, which are the memory manager's.
type ObjectHead struct {
	Refcnt, GCIndex int32
	Finalized       bool
}

// Head returns an object's head.
func (h *ObjectHead) Head() *ObjectHead { return h }

// None returns Python's None.
func None() Object { return NoneObject }

// True returns Python's True.
func True() Object { return TrueObject }

// False returns Python's False.
func False() Object { return FalseObject }

// These are what None, True and False return.
var (
	NoneObject  Object = Constant("None")
	TrueObject  Object = Constant("True")
	FalseObject Object = Constant("False")
)

// Constant stands in for a built-in object, by its name.
type Constant string"""

QUICK_BASES = {
    "FrameBase": """\
type FrameBase struct {
	Data any
	// These are the stack and its first free slot, if UsesSlots is set.
	Slots []Object
	Top   int
}

// UsesSlots is set by a port that keeps every stack in its FrameBase. A push, a
// pop and a peek are then compiled inline, and do not call Host.
var UsesSlots bool""",
    "ThreadBase": """\
type ThreadBase struct {
	Data any
	// A port may count its recursion here. Host is then asked to enter or leave
	// a call only once Depth has reached Limit.
	Depth, Limit int
}""",
}
"""The stand-ins that have room for what every switch of frames touches."""

QUICK_PATHS = {
    "FrameStackPush": (
        "objects.Inline || objects.UsesSlots",
        "frame.Slots[frame.Top] = value",
        "frame.Top++",
        "return",
    ),
    "FrameStackPop": (
        "objects.Inline || objects.UsesSlots",
        "frame.Top--",
        "return frame.Slots[frame.Top]",
    ),
    "FrameStackPeek": ("Inline || UsesSlots", "return frame.Slots[frame.Top-1]"),
    "EnterRecursivePy": ("tstate.Depth < tstate.Limit", "tstate.Depth++", "return nil"),
    "LeaveRecursiveCallPy": (
        "objects.Inline || tstate.Depth < tstate.Limit",
        "tstate.Depth--",
        "return",
    ),
}
"""A condition, and what is then done in place of calling Host. Go only just inlines these."""


def supplied(program: Program, package: str, role: Role) -> list[Symbol]:
    """What a port supplies to a package."""
    return [s for s in program.having(role) if s.is_runtime and s.source.package == package]


def runtime_lines(program: Program, prose: Prose, package: str) -> list[Line]:
    blocks = [[line(text) for text in BASICS.split("\n")] if package == "objects" else []]
    if values := [program.go_name(s) for s in supplied(program, package, Role.VALUE)]:
        rows = (line(name, "Object", f'= Constant("{name}")') for name in values)
        about = line("// The built-in classes that the translated code names.")
        blocks.append([about, *block("var (", rows, ")")])

    functions = supplied(program, package, Role.FUNCTION)
    for symbol in (*supplied(program, package, Role.CLASS), *functions):
        write = module_stand_in if symbol.role is Role.CLASS else forwarder
        blocks.append([*prose.paragraphs(prose.doc(symbol)), *write(program, symbol)])

    methods = (line(program.go_name(s) + program.signature(s, package)) for s in functions)
    about = line("// Runtime has a method for each function above.")
    blocks.append([about, *block("type Runtime interface {", methods)])
    blocks.append([line("// Host answers the functions above."), line("var Host Runtime")])
    return separated(blocks)


def stand_in(program: Program, cls: Symbol) -> list[Line]:
    """A protocol is an interface. A base class is a struct, with room for the port's own data."""
    name, package = program.go_name(cls), cls.source.package
    if program.type_of(cls).kind is not Kind.PROTOCOL:
        return [line(f"type {name} struct{{ Data any }}")]
    fields = program.fields[cls.name].values()
    getters = (line(f"{field.go}() {program.spell(field.type, package)}") for field in fields)
    return block(f"type {name} interface {{", [line("Object"), *getters])


def module_stand_in(program: Program, cls: Symbol) -> list[Line]:
    text = QUICK_BASES.get(program.go_name(cls))
    return list(map(line, text.split("\n"))) if text else stand_in(program, cls)


def forwarder(program: Program, function: Symbol) -> list[Line]:
    name = program.go_name(function)
    heading = f"func {name}{program.signature(function, function.source.package)} {{"
    body = [forwarded_call(program, function, f"Host.{name}")]
    if name in QUICK_PATHS:
        condition, *statements = QUICK_PATHS[name]
        body[:0] = block(f"if {condition} {{", map(line, statements))
    return block(heading, body)


def forwarded_call(program: Program, function: Symbol, to: str, first: str | None = None) -> Line:
    """Passes a function's arguments on. `first` replaces the first, or if empty leaves it out."""
    arguments = [
        names.local(parameter) + ("..." if type.kind is Kind.VARIADIC else "")
        for parameter, type in program.parameters(function).items()
    ]
    if first is not None:
        arguments[:1] = [first] if first else []
    verb = "" if program.type_of(function).parts[-1] == NOTHING else "return "
    return line(f"{verb}{to}({', '.join(arguments)})")
