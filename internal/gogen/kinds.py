"""`objects/kinds.go`: the three types that share a struct, the casts among them, and type tests."""

import ast
from collections.abc import Iterator

from internal.gogen import names
from internal.gogen.layout import Line, block, line, separated
from internal.gogen.program import Program
from internal.gogen.prose import with_article
from internal.gogen.runtime import forwarded_call
from internal.gogen.symbols import Role, Symbol

CASTS = """\
// Kind says which of the three types a GenObject is.
type Kind int

// The values of Kind.
const (
	KindGenerator Kind = iota
	KindCoroutine
	KindAsyncGenerator
)

// Gen casts a coroutine for the functions that the three types share.
func (o *Coroutine) Gen() *GenObject { return (*GenObject)(o) }

// Gen casts an async generator for the functions that the three types share.
func (o *AsyncGenerator) Gen() *GenObject { return (*GenObject)(o) }

// AsObject casts back to the object's own type. A GenObject must go through
// this to become an Object, or a type switch would take it for a Generator.
func (gen *GenObject) AsObject() Object {
	switch gen.Kind {
	case KindCoroutine:
		return (*Coroutine)(gen)
	case KindAsyncGenerator:
		return (*AsyncGenerator)(gen)
	}
	return gen
}

// GenCast casts a generator, a coroutine or an async generator. It returns nil
// for any other object.
func GenCast(o Object) *GenObject {
	// Go makes shorter code of these tests than of a type switch.
	if _, ok := o.(*Generator); ok {
		return o.(*Generator)
	}
	if _, ok := o.(*Coroutine); ok {
		return o.(*Coroutine).Gen()
	}
	if _, ok := o.(*AsyncGenerator); ok {
		return o.(*AsyncGenerator).Gen()
	}
	return nil
}

// genGCNew allocates an object of one of the three types.
func genGCNew(kind Kind) (gen *GenObject) {
	switch kind {
	case KindGenerator:
		gen = ObjectGCNew[Generator]()
	case KindCoroutine:
		gen = ObjectGCNew[Coroutine]().Gen()
	case KindAsyncGenerator:
		gen = ObjectGCNew[AsyncGenerator]().Gen()
	}
	gen.Kind = kind
	return gen
}"""

ABOUT_METHODS = "// The methods below put the shared functions in the other two types' tables."


def kind_lines(program: Program) -> list[Line]:
    tests = (list(type_test(program, function)) for function in program.having(Role.TYPE_TEST))
    methods = (method(program, *pair) for pair in shared_slots(program))
    return separated([list(map(line, CASTS.split("\n"))), *tests, [line(ABOUT_METHODS)], *methods])


def type_test(program: Program, function: Symbol) -> Iterator[Line]:
    assert isinstance(function.node, ast.FunctionDef)
    assert isinstance(function.node.returns, ast.Subscript)
    name, cls = program.go_name(function), program.symbols[ast.unparse(function.node.returns.slice)]
    yield line(f"// {name} reports whether o is {with_article(cls.name)}.")
    body: tuple[str, ...]
    if program.base(cls) is cls:
        body = f"_, ok := o.(*{cls.name})", "return ok"
    else:
        # A GenObject has the type Generator whatever its kind, so that type does not settle it.
        body = "gen, ok := o.(*GenObject)", f"return ok && gen.Kind == Kind{cls.name}"
        if program.needs_cast(cls):
            body = f"if _, ok := o.(*{cls.name}); ok {{", "\treturn true", "}", *body
    yield from block(f"func {name}(o Object) bool {{", map(line, body))


def shared_slots(program: Program) -> list[tuple[str, Symbol]]:
    """Each function that takes the shared struct, with each other type whose table names it."""
    found = {}
    for table in (value for value in program.having(Role.VALUE) if not value.is_runtime):
        named = [node.id for node in ast.walk(table.node) if isinstance(node, ast.Name)]
        symbols = [program.symbols[name] for name in named if name in program.symbols]
        for cls in filter(program.needs_cast, symbols):
            for function in (symbol for symbol in symbols if symbol.role is Role.FUNCTION):
                if program.type_of(function).parts[0].name == program.base(cls).name:
                    found[cls.name, function.name] = function
    return [(cls, found[cls, name]) for cls, name in sorted(found)]


def method(program: Program, cls: str, function: Symbol) -> list[Line]:
    name = names.method(function.name)
    heading = f"func (o *{cls}) {name}{program.signature(function, 'objects', skip=1)} {{"
    if names.is_method(function.name):
        about = [line(f"// {name} is the same for all three types.")]
        return [*about, *block(heading, [forwarded_call(program, function, f"o.Gen().{name}", "")])]
    return block(heading, [forwarded_call(program, function, program.go_name(function), "o.Gen()")])
