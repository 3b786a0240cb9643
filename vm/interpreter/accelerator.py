"""Makes hot code quicker, by pasting its handlers together into one Python function, a block.

It defines no opcode. It reads the handlers' own source, puts in each instruction's argument, works
out what it can in advance, and keeps the values that they push and pop in variables. A block
follows the path that falls through, and returns to the eval loop at a branch that is taken.

GENMIRROR_ACCELERATE=never switches it off, and GENMIRROR_ACCELERATE=always uses it from the start.
"""

import ast
import builtins
import operator
import os
from collections.abc import Callable
from functools import cache
from opcode import opmap, stack_effect
from sys import is_finalizing
from types import CodeType, FunctionType, ModuleType
from typing import TYPE_CHECKING, Any

from attrs import define, field

from internal.errors import UsageError
from internal.host.borrowed import host_opcode
from internal.host.frames import POSITIONS
from internal.host.hiding import hide, hide_code, is_hidden
from internal.host.thread import unobserved
from objects.frame import Frame
from objects.runtime import _PyFrame_StackPeek
from vm.interpreter.stack import peek, pop, pop_many, push, push_many, swap, unbind
from vm.runtime import _PyFrame_StackPop, _PyFrame_StackPush

if TYPE_CHECKING:
    from vm.interpreter.program import Instruction

_HEATS = {"": 256, "always": 1, "never": 0}
_SETTING = os.environ.get("GENMIRROR_ACCELERATE", "")
if _SETTING not in _HEATS:
    raise UsageError(f"GENMIRROR_ACCELERATE must be 'always' or 'never', not {_SETTING!r}")

first_heat = _HEATS[_SETTING]
"""How often an instruction runs before it gets a block. Making one costs about that many runs."""

_LONGEST = 64
"""Blocks overlap, so a limit keeps a long function from being compiled many times over."""

_QUIET = {
    *("LOAD_FAST", "LOAD_FAST_BORROW", "LOAD_FAST_LOAD_FAST", "LOAD_FAST_BORROW_LOAD_FAST_BORROW"),
    *("COPY", "SWAP", "POP_JUMP_IF_TRUE", "POP_JUMP_IF_FALSE", "YIELD_VALUE"),
    "RESUME",  # which can do both, but is where the frame object stands already
}
"""These neither fail nor run other code, so the frame object need not be moved to them."""

_ALIASES: dict[object, object] = {
    _PyFrame_StackPush: push,
    _PyFrame_StackPop: pop,
    _PyFrame_StackPeek: peek,
}
_FOLDABLE: dict[type, Callable[..., object]] = {
    ast.Add: operator.add,
    ast.Mult: operator.mul,
    ast.BitAnd: operator.and_,
    ast.BitOr: operator.or_,
    ast.RShift: operator.rshift,
    ast.Eq: operator.eq,
    ast.Lt: operator.lt,
    ast.Is: operator.is_,
    ast.IsNot: operator.is_not,
}
_SYNTAX: dict[object, Callable[[], ast.operator]] = {
    host_opcode("BINARY_OP", oparg, 2): syntax
    for oparg, syntax in {0: ast.Add, 2: ast.FloorDiv, 5: ast.Mult, 6: ast.Mod, 10: ast.Sub}.items()
}
"""Calls that run one of the host's opcodes, which a block can write as the operator itself."""
_SUBSCRIPT = host_opcode("BINARY_OP", 26, 2)
_NOT_PASTED = {ast.Try, ast.While, ast.For, ast.With, ast.Lambda, ast.comprehension}
_LOADS = {opmap[name] for name in ("LOAD_FAST", "LOAD_FAST_BORROW", "LOAD_FAST_CHECK")}
_BUILTINS = dict(vars(builtins))

# Any: a node's fields, and the values that it stands for, are of every kind.
type Node = Any


class Known(ast.Name):
    """A value that is known when the block is made."""

    value: Any


class Guests(ast.Name):
    """A constant of the guest's. Only its identity is used in advance."""

    value: object


class Moved(ast.Name):
    """The last use of a variable, which empties it. So a callee can free its own argument."""


FRAME, TSTATE = ast.Name("frame"), ast.Name("tstate")


def accelerate(frame: Frame, instruction: Instruction) -> None:
    """Give a block to the instruction that a frame is about to run."""
    instruction.heat = 0
    if not is_finalizing():
        instruction.block = unobserved(_Block(frame.program.instructions).make, frame, instruction)


@define
class _Definition:
    """A function of ours that can be pasted."""

    parameters: list[str]
    body: list[Node]
    stores: list[str]
    """The variable of each of its assignments."""
    has_return: bool
    globals: dict[str, object]


@cache
@hide
def _functions(filename: str) -> dict[int, Node]:
    """A file's top-level functions, by line."""
    try:
        with open(filename, "rb") as file:
            tree: Node = compile(
                file.read(), filename, "exec", ast.PyCF_ONLY_AST, dont_inherit=True
            )
    except OSError:  # then its functions are called, which is only slower
        return {}
    return {node.lineno: node for node in tree.body if type(node) is ast.FunctionDef}


@cache
@hide
def _read(function: FunctionType) -> _Definition | None:
    code = function.__code__
    is_ours = is_hidden(code) and function.__module__  # the host's opcodes have no module
    node = is_ours and _functions(code.co_filename).get(code.co_firstlineno)
    if not node or node.args.vararg or node.args.defaults:
        return None
    body: list[Node] = node.body[1:] if function.__doc__ else node.body
    parts = [part for statement in body for part in _walk(statement)]
    parameters = [parameter.arg for parameter in node.args.args]
    in_branches = [
        part for statement in body if type(statement) is ast.If for part in _walk(statement)
    ]
    kinds = {*map(type, parts)}
    if kinds & _NOT_PASTED or {*parameters} & {*_stored(in_branches)}:
        return None
    return _Definition(parameters, body, _stored(parts), ast.Return in kinds, function.__globals__)


def _definition(function: Node) -> _Definition | None:
    """The source of the function that a node stands for, if it is ours and can be pasted."""
    is_function = type(function) is Known and type(function.value) is FunctionType
    return _read(function.value) if is_function else None


def _walk(node: Node) -> list[Node]:
    """As `ast.walk`, which is a generator that the guest may have put on this very VM."""
    nodes = [node]
    for parent in nodes:
        for name in parent._fields:
            child = getattr(parent, name, None)
            if type(child) is list:
                nodes += child
            elif isinstance(child, ast.AST):
                nodes.append(child)
    return nodes


def _stored(nodes: list[Node]) -> list[str]:
    return [node.id for node in nodes if type(node) is ast.Name and type(node.ctx) is not ast.Load]


def _assign(target: Node, value: Node) -> ast.stmt:
    target.ctx = ast.Store()
    return ast.Assign([target], value)


def _on_stack(depth: int) -> Node:
    return ast.Subscript(ast.Attribute(FRAME, "stack"), ast.Constant(-depth))


@define
class _State:
    """What the block has done to the frame by some point, and not yet written to it."""

    stack: list[Node] = field(factory=list)
    """The values above those in `frame.stack`."""
    pointers: dict[str, int] = field(factory=dict)
    """`instr_ptr` and `next_instr`, as far as they are known."""
    written: dict[str, int] = field(factory=dict)

    def copy(self) -> _State:
        return _State(self.stack[:], self.pointers.copy(), self.written.copy())


@define
class _Scope:
    """One pasted call: what its function's names stand for."""

    definition: _Definition
    names: dict[str, Node]
    assigned: set[str] = field(factory=set)


@define
class _Block:
    instructions: list[Instruction]
    body: list[ast.stmt] = field(factory=list)
    state: _State = field(factory=_State)
    constants: dict[str, object] = field(factory=dict)
    variables: int = 0
    locals: list[str] = field(factory=list)
    """The variables of the handler that is being pasted."""
    branches: int = 0
    """How many `if` statements it is inside."""

    def make(self, frame: Frame, instruction: Instruction) -> Callable[..., Any]:
        depth, seen = len(frame.stack), set[int]()
        while not self.add(instruction, depth):
            seen.add(instruction.index)
            depth += stack_effect(opmap[instruction.opname], instruction.oparg, jump=False)
            index = self.state.pointers.get("next_instr", instruction.index)
            is_over = instruction.opname == "SEND"  # the frame may not be on the stack yet
            if is_over or index in seen or len(seen) == _LONGEST:
                self.leave(ast.Constant(None))
                break
            instruction = self.instructions[index]
        return FunctionType(self.code(), self.constants)

    def add(self, instruction: Instruction, depth: int) -> bool:
        """Paste one instruction's handler. Says whether the block always ends there."""
        if depth - len(self.state.stack) < instruction.catch[1]:
            self.write_stack()  # its exception handler expects to find them
        self.state.pointers = {"instr_ptr": instruction.index, "next_instr": instruction.next}
        start = len(self.body)
        arguments = [TSTATE, FRAME, self.known(instruction.arg)]
        has_left = self.tail_call(self.known(instruction.handler), arguments)
        if len(self.body) > start and instruction.opname not in _QUIET:
            place = ast.Subscript(self.known(POSITIONS), ast.Attribute(FRAME, "at"))
            self.body.insert(start, _assign(place, ast.Constant(instruction.position)))
        if not has_left:
            self.body += [_assign(ast.Name(name), ast.Constant(None)) for name in self.locals[::-1]]
            if instruction.opname in ("CALL", "CALL_KW", "CALL_FUNCTION_EX"):
                # It may have started a debugger.
                now = ast.Subscript(ast.Attribute(TSTATE, "monitoring_version"), ast.Constant(0))
                program = ast.Attribute(FRAME, "program")
                then = ast.Attribute(program, "unwatched_version")
                local = ast.Subscript(ast.Attribute(program, "local_tools"), ast.Constant(0))
                tests: list[Node] = [ast.Compare(now, [ast.NotEq()], [then]), local]
                self.leave_if(ast.BoolOp(ast.Or(), tests), ast.Constant(None))
        self.locals = []
        return has_left

    def code(self) -> CodeType:
        parameters = ast.arguments(args=[ast.arg("tstate"), ast.arg("frame")])
        module = ast.Module([ast.FunctionDef("block", parameters, self.body)])
        # Each `Moved` gets a line of its own, by which its instruction is found.
        line = 1
        for node in _walk(module):
            node.lineno, node.col_offset = (line := line + 1) if type(node) is Moved else 1, 0
        (code,) = [c for c in compile(module, "<block>", "exec").co_consts if type(c) is CodeType]
        units = bytearray(code.co_code)
        for start, end, moved in code.co_lines():
            for offset in range(start, end, 2) if moved and moved > 1 else ():
                if units[offset] in _LOADS:
                    units[offset] = opmap["LOAD_FAST_AND_CLEAR"]
        return hide_code(code.replace(co_code=bytes(units)))

    # Statements. Each method that gives a bool says whether the block has returned.

    def scope(self, definition: _Definition, arguments: list[Node]) -> _Scope:
        scope = _Scope(definition, {})
        for parameter, argument in zip(definition.parameters, arguments, strict=True):
            if type(argument) not in (ast.Name, Known, Guests):
                self.emit(_assign(self.local(), argument))
                argument = ast.Name(self.locals[-1])
            scope.names[parameter] = argument
        return scope

    def tail_call(self, function: Node, arguments: list[Node]) -> bool:
        definition = _definition(function) if self.branches < 2 else None
        if definition is None:
            return self.leave(ast.Call(function, arguments))
        scope = self.scope(definition, arguments)
        has_left = self.statements(definition.body, scope)
        return self.returns(None, scope) if has_left is None else has_left

    def statements(self, nodes: list[Node], scope: _Scope) -> bool | None:
        """Gives None if they run to their end, and False if they go on to the next instruction."""
        for node in nodes:
            if type(node) is ast.Return:
                return self.returns(node.value, scope)
            if type(node) is ast.If:
                if (has_left := self.branch(node, scope)) is not None:
                    return has_left
            elif type(node) is ast.Expr:
                self.procedure(node.value, scope)
            elif type(node) in (ast.Assign, ast.AnnAssign, ast.AugAssign):
                self.assignment(node, scope)
            else:
                self.emit(self.expression(node, scope))
                if type(node) is ast.Raise:
                    return True
        return None

    def returns(self, node: Node, scope: _Scope) -> bool:
        if type(node) is ast.Call:
            arguments = [self.expression(argument, scope) for argument in node.args]
            return self.tail_call(self.expression(node.func, scope), arguments)
        exit = self.known(None) if node is None else self.expression(node, scope)
        if type(exit) is ast.Tuple and exit.elts[0] is FRAME and not self.branches:
            if type(exit.elts[1]) is not Known:
                self.emit(_assign(self.local(), exit.elts[1]))
                err = ast.Name(self.locals[-1])
                test = ast.Compare(err, [ast.IsNot()], [ast.Constant(None)])
                self.leave_if(test, ast.Tuple([FRAME, err]))
            return False
        return self.leave(exit) if self.branches or type(exit) is not Known else False

    def branch(self, node: ast.If, scope: _Scope) -> bool | None:
        test = self.expression(node.test, scope)
        if type(test) is Known:
            return self.statements(node.body if test.value else node.orelse, scope)
        self.prepare(test)
        outer, before, arms, going_on = self.body, self.state, [], []
        self.branches += 1
        for nodes in node.body, node.orelse:
            self.body, self.state = [], before.copy()
            arms.append(self.body)
            if not self.statements(nodes, scope):
                going_on.append((self.body, self.state))
        self.branches -= 1
        if going_on[1:] and going_on[0][1] != going_on[1][1]:
            for self.body, self.state in going_on:
                self.write()
            pointers = going_on[0][1].pointers.items() & going_on[1][1].pointers.items()
            self.state = _State([], dict(pointers), dict(pointers))
        elif going_on:
            self.state = going_on[0][1]
        self.body = outer
        self.body.append(ast.If(test, arms[0] or [ast.Pass()], arms[1]))
        return None if going_on else True

    def assignment(self, node: Node, scope: _Scope) -> None:
        target: Node = node.targets[0] if type(node) is ast.Assign else node.target
        value = node.value
        if type(node) is ast.AugAssign:
            value = ast.BinOp(ast.Attribute(target.value, target.attr), node.op, value)
        value = self.expression(value, scope)
        if type(value) is Known:
            if type(target) is ast.Name and scope.definition.stores.count(target.id) == 1:
                scope.names[target.id] = value
                return
            if self.is_pointer(target, scope):
                self.state.pointers[target.attr] = value.value
                return
        self.emit(ast.Assign([self.expression(target, scope)], value))
        if self.is_pointer(target, scope):  # it is in the frame, and not known in advance
            self.state.pointers.pop(target.attr, None)
            self.state.written.pop(target.attr, None)

    def procedure(self, node: Node, scope: _Scope) -> None:
        function = self.expression(node.func, scope)
        definition = _definition(function)
        if (
            definition
            and not definition.has_return
            and not self.is_stack_operation(function, node, scope)
        ):
            arguments = [self.expression(argument, scope) for argument in node.args]
            self.statements(definition.body, self.scope(definition, arguments))
        elif type(value := self.call(function, node, scope)) not in (Known, Guests):
            self.emit(ast.Expr(value))

    def leave(self, exit: Node) -> bool:
        self.write()
        self.body.append(ast.Return(exit))
        return True

    def leave_if(self, test: Node, exit: Node) -> None:
        outer, state = self.body, self.state
        self.body, self.state = [], state.copy()
        self.leave(exit)
        outer.append(ast.If(test, self.body))
        self.body, self.state = outer, state

    def emit(self, statement: Node) -> None:
        self.prepare(statement)
        self.body.append(statement)

    def prepare(self, node: Node) -> None:
        """Bring the frame up to date, if it is about to be given to something else."""
        for parent in _walk(node):
            if type(parent) is ast.Call and FRAME in parent.args:
                self.write()
            elif type(parent) is ast.Assign and parent.value is FRAME:
                self.write()

    def write(self) -> None:
        self.write_stack()
        for name, value in self.state.pointers.items():
            if self.state.written.get(name) != value:
                self.body.append(_assign(ast.Attribute(FRAME, name), ast.Constant(value)))
        self.state.written = self.state.pointers.copy()

    def write_stack(self) -> None:
        append = ast.Attribute(ast.Attribute(FRAME, "stack"), "append")
        self.body += [ast.Expr(ast.Call(append, [self.moved(v)])) for v in self.state.stack]
        self.state.stack = []

    # Expressions.

    def expression(self, node: Node, scope: _Scope) -> Node:
        """A copy of a node for the block, or its value if that can be known now."""
        if type(node) is list:
            items = [self.expression(item, scope) for item in node]
            is_spread = [type(i) is ast.Starred and type(i.value) is ast.List for i in items]
            spread = [i.value.elts if s else [i] for i, s in zip(items, is_spread, strict=True)]
            return [part for parts in spread for part in parts]
        if not getattr(node, "_fields", None):
            return node
        if type(node) is ast.Constant:
            return self.known(node.value)
        if type(node) is ast.Name:
            return self.name(node, scope)
        if type(node) is ast.Call:
            return self.call(self.expression(node.func, scope), node, scope)
        if type(node) is ast.JoinedStr:
            parts = [
                v if type(v) is ast.Constant else self.expression(v, scope) for v in node.values
            ]
            return ast.JoinedStr(parts)
        if self.is_pointer(node, scope) and type(node.ctx) is ast.Load:
            if node.attr in self.state.pointers:
                return self.known(self.state.pointers[node.attr])
        fields = [self.expression(getattr(node, name), scope) for name in node._fields]
        return self.folded(type(node)(*fields))

    def folded(self, node: Node) -> Node:
        if type(node) is ast.Attribute and type(node.value) is Known:
            if isinstance(node.value.value, ModuleType | tuple) or node.attr == "oparg":
                return self.known(getattr(node.value.value, node.attr))
        elif type(node) in (ast.BinOp, ast.Compare):
            op, right = (
                (node.op, node.right) if type(node) is ast.BinOp else (*node.ops, *node.comparators)
            )
            kinds = (Known, Guests) if type(op) in (ast.Is, ast.IsNot) else (Known,)
            if type(node.left) in kinds and type(right) in kinds and type(op) in _FOLDABLE:
                return self.known(_FOLDABLE[type(op)](node.left.value, right.value))
        return node

    def name(self, node: ast.Name, scope: _Scope) -> Node:
        if type(node.ctx) is not ast.Load:
            if node.id not in scope.assigned:
                scope.assigned.add(node.id)
                scope.names[node.id] = self.local()
            return ast.Name(scope.names[node.id].id, node.ctx)
        if node.id in scope.names:
            return scope.names[node.id]
        globals = scope.definition.globals
        return self.known((globals if node.id in globals else _BUILTINS)[node.id])

    def is_pointer(self, node: Node, scope: _Scope) -> bool:
        is_named = type(node) is ast.Attribute and node.attr in ("instr_ptr", "next_instr")
        return is_named and self.is_frame(node.value, scope)

    def is_frame(self, node: Node, scope: _Scope) -> bool:
        return type(node) is ast.Name and scope.names.get(node.id) is FRAME

    def is_stack_operation(self, function: Node, node: ast.Call, scope: _Scope) -> bool:
        if type(function) is not Known or type(function.value) is not FunctionType:
            return False
        is_one = _ALIASES.get(function.value, function.value) in _OPERATIONS
        return is_one and self.is_frame(node.args[0], scope)

    def call(self, function: Node, node: ast.Call, scope: _Scope) -> Node:
        arguments = self.expression(node.args, scope)
        if self.is_stack_operation(function, node, scope):
            operation = _OPERATIONS[_ALIASES.get(function.value, function.value)]
            return operation(self, *arguments[1:]) or self.known(None)
        value = function.value if type(function) is Known else None
        if hasattr(value, "cache_info") and {*map(type, arguments)} <= {Known}:
            return self.known(value(*[argument.value for argument in arguments]))  # type: ignore[misc]
        if value in _SYNTAX:
            return ast.BinOp(arguments[0], _SYNTAX[value](), arguments[1])
        if value is _SUBSCRIPT:
            return ast.Subscript(arguments[0], arguments[1])
        if value is _BUILTINS["getattr"] and len(arguments) == 2:
            return ast.Attribute(arguments[0], arguments[1].value)
        definition = _definition(function)
        if definition and type(definition.body[0]) is ast.Return:
            result = definition.body[0].value
            names = dict(zip(definition.parameters, arguments, strict=True))
            uses = [part.id for part in _walk(result) if type(part) is ast.Name]
            fits = [
                uses.count(name) == 1 if type(node) is Moved else isinstance(node, ast.Name)
                for name, node in names.items()
            ]
            if all(fits):
                return self.expression(result, _Scope(definition, names))
        return ast.Call(function, arguments, self.expression(node.keywords, scope))

    def known(self, value: object, kind: type[Known | Guests] = Known) -> Node:
        node = kind(f"k{id(value):x}")
        node.value = self.constants[node.id] = value
        return node

    def variable(self) -> ast.Name:
        self.variables += 1
        return ast.Name(f"v{self.variables}")

    def local(self) -> Node:
        node = self.variable()
        self.locals.append(node.id)
        return node

    def moved(self, value: Node) -> Node:
        return value if type(value) is Guests else Moved(value.id)

    # The stack operations of `stack.py`. A depth or a count is always `Known`.

    def fill(self, count: int) -> None:
        """Have at least so many of the top values in variables."""
        while len(self.state.stack) < count:
            variable = self.variable()
            self.body.append(_assign(ast.Name(variable.id), _on_stack(1)))
            self.body.append(
                ast.Delete([ast.Subscript(_on_stack(1).value, ast.Constant(-1), ast.Del())])
            )
            self.state.stack.insert(0, variable)

    def push(self, value: Node) -> None:
        if type(value) in (Known, Guests):
            self.state.stack.append(self.known(value.value, Guests))
        else:
            variable = self.variable()
            self.emit(_assign(ast.Name(variable.id), value))
            self.state.stack.append(variable)

    def push_many(self, values: Node, count: Known) -> None:
        variables = [self.variable() for _ in range(count.value)]
        self.emit(_assign(ast.Tuple([ast.Name(v.id, ast.Store()) for v in variables]), values))
        self.state.stack += variables

    def peek(self, depth: Known | None = None) -> Node:
        beneath = (1 if depth is None else depth.value) - len(self.state.stack)
        if beneath <= 0:
            return self.state.stack[-beneath]
        self.body.append(_assign(self.local(), _on_stack(beneath)))
        return ast.Name(self.locals[-1])

    def pop(self, depth: Known | None = None) -> Node:
        self.fill(count := 1 if depth is None else depth.value)
        return self.moved(self.state.stack.pop(-count))

    def pop_many(self, count: Known) -> Node:
        return ast.List([self.pop() for _ in range(count.value)][::-1])

    def swap(self, depth: Known) -> None:
        self.fill(depth.value)
        stack = self.state.stack
        stack[-1], stack[-depth.value] = stack[-depth.value], stack[-1]

    def unbind(self, depth: Known) -> None:
        """The host's own CALL does this, now that it is given the only reference."""


_OPERATIONS: dict[object, Callable[..., Node]] = {
    operation: getattr(_Block, operation.__name__)
    for operation in (push, push_many, peek, pop, pop_many, swap, unbind)
}
