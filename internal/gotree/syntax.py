"""What a Go file declares, and which code each of its comments is about."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from operator import attrgetter

import tree_sitter_go
from attrs import frozen
from tree_sitter import Language, Node, Parser, Query, QueryCursor

FUNCTIONS = ("function_declaration", "method_declaration")
SPECIFICATIONS = ("type_spec", "type_alias", "var_spec", "const_spec")
CASES = ("expression_case", "type_case", "default_case")
VISIBLE = re.compile(rb"\S")


@frozen
class Declaration:
    """A top-level function, method, type, variable or constant."""

    name: str
    """As Go's tools spell it: `genFinalize`, `(*Generator).Close`."""
    is_function: bool
    start: int
    """The first line of its doc comment, or else its own."""
    line: int
    end: int
    values: Declaration | None = None
    """For a type, the group of its constants that directly follows it."""


@frozen(eq=False)
class Block:
    """Comments on consecutive lines of their own, or one comment that follows code."""

    nodes: Sequence[Node]
    is_beside_code: bool
    is_among_comments: bool = False
    """Whether it has only comments above and below it, and so is about no code."""

    @property
    def lines(self) -> range:
        return range(lines_of(self.nodes[0]).start, lines_of(self.nodes[-1]).stop)

    @cached_property
    def subject(self) -> range:
        """The lines of the statement, case or field that it is about, with its own."""
        if self.is_beside_code or self.is_among_comments:
            return self.lines
        parent, following = self.nodes[-1].parent, self.nodes[-1].next_named_sibling
        if parent and parent.type in CASES and lines_of(parent).start == self.lines.start - 1:
            return lines_of(parent)
        if following and following.type == "statement_list":
            following = following.named_children[0]
        return range(self.lines.start, lines_of(following).stop) if following else self.lines


@frozen
class Comment:
    """One line of a comment."""

    text: bytes
    line: int
    offset: int
    """The position of its first byte in the file."""
    block: Block


@frozen
class Syntax:
    declarations: tuple[Declaration, ...]
    comments: tuple[Comment, ...]


@cache
def grammar() -> tuple[Parser, Query]:
    language = Language(tree_sitter_go.language())
    return Parser(language), Query(language, "(comment) @comment")


def parse(source: bytes) -> Syntax:
    """Go that does not compile yet is read as far as it can be."""
    parser, query = grammar()
    root = parser.parse(source).root_node
    nodes = QueryCursor(query).captures(root).get("comment", [])
    blocks = list(blocks_of(sorted(nodes, key=attrgetter("start_byte")), source))
    above = {block.lines.stop: block.lines.start for block in blocks if not block.is_beside_code}
    return Syntax(
        tuple(declare(name, node, above) for name, node in declared_in(root)),
        tuple(comment for block in blocks for comment in comments_in(block)),
    )


def blocks_of(comments: Sequence[Node], source: bytes) -> Iterator[Block]:
    run: list[Node] = []
    follows_comment = False
    for node in comments:
        _, column = node.start_point
        is_beside_code = bool(VISIBLE.search(source, node.start_byte - column, node.start_byte))
        if run and (is_beside_code or lines_of(node).start != lines_of(run[-1]).stop):
            precedes_comment = not VISIBLE.search(source, run[-1].end_byte, node.start_byte)
            yield Block(run, False, is_among_comments=follows_comment and precedes_comment)
            run, follows_comment = [], precedes_comment
        if is_beside_code:
            yield Block([node], is_beside_code=True)
        else:
            run.append(node)
    if run:
        yield Block(run, is_beside_code=False)


def comments_in(block: Block) -> Iterator[Comment]:
    for node in block.nodes:
        offset = node.start_byte
        for line, text in enumerate((node.text or b"").split(b"\n"), lines_of(node).start):
            yield Comment(text, line, offset, block)
            offset += len(text) + 1


def declared_in(scope: Node) -> Iterator[tuple[str, Node]]:
    for node in scope.named_children:
        if node.type in FUNCTIONS:
            yield qualified(receiver_of(node), text_of(node.child_by_field_name("name"))), node
        elif node.type in SPECIFICATIONS:
            yield text_of(node.child_by_field_name("name")), node
        elif node.type.endswith(("_declaration", "_spec_list")):
            yield from declared_in(node)


def receiver_of(function: Node) -> str:
    receiver = function.child_by_field_name("receiver")
    if receiver is None or not receiver.named_children:
        return ""
    return text_of(receiver.named_children[0].child_by_field_name("type"))


def qualified(receiver: str, name: str) -> str:
    """`(*Generator).Close`, `Generator.Close`, or with no receiver `Close`."""
    if receiver.startswith("*"):
        return f"({receiver}).{name}"
    return f"{receiver}.{name}" if receiver else name


def declare(name: str, node: Node, comments_above: Mapping[int, int]) -> Declaration:
    """`comments_above` has, for each line with comments directly above it, where those start."""
    lines = lines_of(node)
    start = comments_above.get(lines.start, lines.start)
    group = constants_of(name, node) if node.type == "type_spec" else None
    values = group and declare(name, group, comments_above)
    return Declaration(name, node.type in FUNCTIONS, start, lines.start, lines[-1], values)


def constants_of(name: str, type_spec: Node) -> Node | None:
    """The `const (...)` after a type's declaration, if it starts with a value of that type."""
    declaration = type_spec.parent
    is_alone = declaration and declaration.end_byte == type_spec.end_byte
    group = declaration.next_named_sibling if declaration and is_alone else None
    while group and group.type == "comment":
        group = group.next_named_sibling
    if group is None or group.type != "const_declaration":
        return None
    types = (spec.child_by_field_name("type") for _, spec in declared_in(group))
    return group if text_of(next(types, None)) == name else None


def lines_of(node: Node) -> range:
    """Counted from 1. A node that ends with its newline does not reach the next line."""
    (first, _), (last, column) = node.start_point, node.end_point
    return range(first + 1, max(first + 1, last + bool(column)) + 1)


def text_of(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")
