"""Every definition of the mirror and of its runtime, with its Go name and its type."""

import ast
from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import cached_property
from itertools import groupby
from pathlib import Path

from attrs import evolve

from internal.gogen import names
from internal.gogen.symbols import Field, Role, Symbol, definitions, is_enum
from internal.gogen.types import BY_NAME, NOTHING, OBJECT, Kind, Type
from internal.mirror import (
    ROOT,
    Untranslatable,
    mirror_paths,
    parse_source,
    read_texts,
    runtime_paths,
)
from internal.mirror.ownership import MARKS
from internal.mirror.syntax import documented

NIL = ("NULL", "NO_FRAME")
ZEROS = (*NIL, "None", "False", "0", "()", "field(init=False)")
HANDLES = {"Frame": "FrameRef", "ThreadState": "ThreadRef"}
"""The structs that a port may have its own of, and the Go types that then stand for them."""


def read_program(root: Path = ROOT, own_frames: bool = False) -> Program:
    """Read the mirror and its runtime from a checkout or an installation."""
    return Program(read_texts([*mirror_paths(root), *runtime_paths(root)], root), own_frames)


class Program:
    """The mirror has one namespace, as the C has. Hooks are kept in it as `NAMEHook`.

    With `own_frames`, the frame and the thread state are the port's, and each use of one of their
    fields is a call of its runtime.
    """

    def __init__(self, texts: Mapping[str, str], own_frames: bool = False) -> None:
        self.handles = HANDLES if own_frames else {}
        try:
            sources = [parse_source(path, text) for path, text in texts.items()]
        except SyntaxError as error:
            raise Untranslatable(f"{error.filename}:{error.lineno}: {error.msg}") from None
        self.mirror = [source for source in sources if "/runtime/" not in source.path]
        self.used_in: defaultdict[str, set[str]] = defaultdict(set)
        for source in self.mirror:
            for node in ast.walk(source.tree):
                if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
                    self.used_in[node.id].add(source.package)

        self.symbols: dict[str, Symbol] = {}
        for source in self.mirror:
            self.symbols |= {self.unique(symbol): symbol for symbol in definitions(source)}
        # The runtime is whatever else the mirror names, and the aliases that those need.
        for source in (source for source in sources if source not in self.mirror):
            for symbol in definitions(source):
                is_used = symbol.name in self.used_in or symbol.role is Role.ALIAS
                if is_used and symbol.name not in (*NIL, "struct", *self.symbols):
                    self.symbols[symbol.name] = evolve(symbol, is_runtime=True)

        taken: dict[tuple[str, str], Symbol] = {}
        for symbol in (
            s for s in self.symbols.values() if s.role not in (Role.ALIAS, Role.OPTIONAL)
        ):
            other = taken.setdefault((symbol.source.package, self.go_name(symbol)), symbol)
            if other is not symbol:
                raise symbol.source.refuse(symbol.node, f"{other.name} has the same name in Go")

    def unique(self, symbol: Symbol) -> str:
        if other := self.symbols.get(symbol.name):
            raise symbol.source.refuse(symbol.node, f"{other.source.path} defines that name too")
        return symbol.name

    def having(self, role: Role) -> list[Symbol]:
        return [symbol for symbol in self.symbols.values() if symbol.role is role]

    def go_name(self, symbol: Symbol) -> str:
        """All is exported but the messages and lower-case names that only `objects` uses."""
        is_message = symbol.name.endswith("_MSG")
        is_static = symbol.name.lstrip("_")[0].islower() or is_message
        is_private = is_static and self.used_in.get(symbol.name) == {"objects"}
        if is_private and not symbol.is_runtime:
            return names.unexported(symbol.name)
        return names.exported(symbol.name)

    def qualified(self, symbol: Symbol, package: str) -> str:
        """Its name in the Go of that package."""
        home = symbol.source.package
        return self.go_name(symbol) if home == package else f"{home}.{self.go_name(symbol)}"

    def base(self, cls: Symbol) -> Symbol:
        """The struct that holds a class. Subclasses share one, as in the C, and differ by kind."""
        bases = (self.symbols[name] for name in cls.bases if name in self.symbols)
        return next((base for base in bases if not base.is_runtime), cls)

    def needs_cast(self, cls: Symbol) -> bool:
        """As in the C, the shared struct is the first subclass's own. The others are new types."""
        return cls in self.subclasses(self.base(cls))[1:]

    def go_struct(self, type: Type) -> Symbol:
        """The class whose Go type a struct has, under whichever name."""
        cls = self.symbols[type.name]
        return cls if self.needs_cast(cls) else self.base(cls)

    def is_shared(self, type: Type) -> bool:
        """Whether it is the shared struct, and so may be any of the classes."""
        return type.kind is Kind.STRUCT and bool(self.subclasses(self.symbols[type.name]))

    def is_counted(self, type: Type) -> bool:
        """Whether a value of this type is a reference to an object."""
        if type.kind is Kind.STRUCT:
            return self.base(self.symbols[type.name]) in self.object_structs
        return type.is_object or type.kind is Kind.PROTOCOL

    def new(self, cls: Symbol, package: str) -> str:
        """The Go that makes an instance."""
        kind = "" if self.base(cls) is cls else f"Kind: {in_objects(f'Kind{cls.name}', package)}"
        return f"&{self.qualified(cls, package)}{{{kind}}}"

    def initializers(self, call: ast.Call, struct: Type) -> Iterator[tuple[Field, ast.expr]]:
        """The fields that a table, or a row of one, gives a value."""
        fields = self.fields[struct.name]
        yield from zip(fields.values(), call.args, strict=False)
        yield from ((fields[keyword.arg or ""], keyword.value) for keyword in call.keywords)

    def subclasses(self, cls: Symbol) -> list[Symbol]:
        return [other for other in self.symbols.values() if cls.name in other.bases]

    @cached_property
    def structs(self) -> list[Symbol]:
        """The mirror's classes, less its enums and the shapes of its tables."""
        classes = (cls for cls in self.having(Role.CLASS) if not cls.is_runtime)
        return [cls for cls in classes if not (is_enum(cls.node) or cls.type_parameters)]

    @cached_property
    def object_structs(self) -> set[Symbol]:
        """The structs that are Python objects: those that have a table."""
        types = map(self.type_of, self.having(Role.VALUE))
        described = (type.parts[0] for type in types if type.kind is Kind.STRUCT and type.parts)
        return {self.base(self.symbols[type.name]) for type in described}

    @cached_property
    def fields(self) -> dict[str, dict[str, Field]]:
        """By class, the fields of its struct, which include those of its relatives."""
        found: defaultdict[str, dict[str, Field]] = defaultdict(dict)
        for cls in self.having(Role.CLASS):
            if not is_enum(cls.node):
                shared = found[cls.name] = found[self.base(cls).name]
                shared |= {field.name: field for field in self.own_fields(cls)}
        return dict(found)

    def own_fields(self, cls: Symbol) -> Iterator[Field]:
        is_protocol = "Protocol" in cls.bases
        for node, doc in documented(cls.body):
            match node:
                case (
                    ast.FunctionDef(name=name, returns=ast.expr() as type)
                    | ast.AnnAssign(target=ast.Name(id=name), annotation=type)
                ) if is_protocol:
                    getter = "Get" + names.field(name)
                    yield Field(name, getter, self.annotation(type, cls), cls, node, doc)
                case _ if cls.is_runtime:
                    pass
                case ast.AnnAssign(value=ast.expr() as value) if ast.unparse(value) not in ZEROS:
                    raise cls.source.refuse(node, "in Go, a field starts as zero")
                case ast.AnnAssign(target=ast.Name(id=name), annotation=type):
                    yield Field(name, names.field(name), self.annotation(type, cls), cls, node, doc)
                case ast.Assign(targets=[ast.Name(id="__slots__")]):
                    pass
                case _:
                    raise cls.source.refuse(node, "a class may hold only fields")

    def annotation(self, node: ast.expr, owner: Symbol) -> Type:
        def read(*nodes: ast.expr) -> tuple[Type, ...]:
            return tuple(self.annotation(node, owner) for node in nodes)

        match node:
            case ast.Constant(value=None):
                return NOTHING
            case ast.Name(id=name) if name in BY_NAME:
                return BY_NAME[name]
            case ast.Name(id=name) if name in owner.type_parameters:
                return Type(Kind.BASIC, name)
            case ast.Name(id=name) if name in owner.bounds:
                return read(owner.bounds[name])[0]
            case ast.Subscript(ast.Name(id=mark), marked) if mark in MARKS:
                return read(marked)[0]
            case ast.Subscript(ast.Name(id="type")):
                return Type(Kind.CLASS)
            case ast.Name(id=name) if name in self.symbols:
                return self.type_of(self.symbols[name])
            case ast.BinOp(left, ast.BitOr(), ast.Constant(value=None)):
                (type,) = read(left)
                if type.kind is Kind.SLICE:
                    return evolve(type, kind=Kind.OPTIONAL_SLICE)
                if type.kind in (Kind.ERROR, Kind.STRUCT, Kind.FUNCTION):
                    return type
            case ast.Starred(value):
                return evolve(read(value)[0], kind=Kind.VARIADIC)
            case ast.Subscript(ast.Name(id="Callable"), ast.Tuple([ast.List(parameters), result])):
                return Type(Kind.FUNCTION, parts=read(*parameters, result))
            case ast.Subscript(
                ast.Name(id="tuple"), ast.Tuple([item, ast.Constant()])
            ) | ast.Subscript(ast.Name(id="list"), item):
                return Type(Kind.SLICE, parts=read(item))
            case ast.Subscript(ast.Name(id="tuple"), ast.Tuple(results)):
                return Type(Kind.RESULTS, parts=read(*results))
            case ast.Subscript(ast.Name(id="TypeIs")):
                return BY_NAME["bool"]
            case ast.Subscript(ast.Name(id=name), argument) if name in self.symbols:
                return Type(Kind.STRUCT, name, read(argument))
        raise owner.source.refuse(node, "that type has no counterpart in Go")

    def type_of(self, symbol: Symbol) -> Type:
        """The type of a function or a value, or the one that a class or an alias stands for."""
        match symbol.node:
            case ast.FunctionDef(returns=ast.expr() as returns):
                result = self.annotation(returns, symbol)
                return Type(Kind.FUNCTION, parts=(*self.parameters(symbol).values(), result))
            case ast.ClassDef() if is_enum(symbol.node):
                return Type(Kind.ENUM, symbol.name)
            case ast.ClassDef():
                return Type(
                    Kind.PROTOCOL if "Protocol" in symbol.bases else Kind.STRUCT, symbol.name
                )
            case ast.TypeAlias(value=annotation) | ast.AnnAssign(annotation=annotation):
                return self.annotation(annotation, symbol)
            case ast.Assign(value=ast.Constant(value=int() | str() as constant)):
                return BY_NAME[constant.__class__.__name__]
            case ast.Assign(value=value) if symbol.is_runtime or isinstance(value, ast.Name):
                return OBJECT
        raise symbol.source.refuse(symbol.node, "it needs an annotation")

    def parameters(self, function: Symbol) -> dict[str, Type]:
        assert isinstance(function.node, ast.FunctionDef)
        arguments, found = function.node.args, {}
        for argument in (node for node in ast.walk(arguments) if isinstance(node, ast.arg)):
            if not argument.annotation or argument not in (*arguments.args, arguments.vararg):
                raise function.source.refuse(argument, "only plain, annotated parameters will do")
            type = self.annotation(argument.annotation, function)
            is_rest = argument is arguments.vararg
            found[argument.arg] = Type(Kind.VARIADIC, parts=(type,)) if is_rest else type
        return found

    def signature(self, function: Symbol, package: str, skip: int = 0) -> str:
        """`(typ, val Object) error`. A run of parameters with one type names it once."""
        parameters = list(self.parameters(function).items())[skip:]
        groups = (
            f"{', '.join(names.local(name) for name, _ in run)} {type}"
            for type, run in groupby(parameters, lambda item: self.spell(item[1], package))
        )
        result = self.spell(self.type_of(function).parts[-1], package)
        return f"({', '.join(groups)}) {result}".strip()

    def spell(self, type: Type, package: str) -> str:
        """A type, as the Go of that package writes it."""
        parts = [self.spell(part, package) for part in type.parts]
        match type.kind:
            case Kind.BASIC | Kind.ERROR:
                return type.name
            case Kind.OBJECT | Kind.OR_NULL:
                return in_objects("Object", package)
            case Kind.CLASS:
                return in_objects("Kind", package)
            case Kind.ENUM | Kind.PROTOCOL:
                return self.qualified(self.symbols[type.name], package)
            case Kind.STRUCT if type.name in self.handles:
                return in_objects(self.handles[type.name], package)
            case Kind.STRUCT:
                arguments = f"[{', '.join(parts)}]" if parts else ""
                return f"*{self.qualified(self.symbols[type.name], package)}{arguments}"
            case Kind.SLICE | Kind.OPTIONAL_SLICE:
                return f"[]{parts[0]}"
            case Kind.VARIADIC:
                return f"...{parts[0]}"
            case Kind.RESULTS:
                return f"({', '.join(parts)})" if parts else ""
            case Kind.FUNCTION:
                return f"func({', '.join(parts[:-1])}) {parts[-1]}".strip()


def in_objects(name: str, package: str) -> str:
    return name if package == "objects" else f"objects.{name}"
