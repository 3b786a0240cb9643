"""What a Go file declares, and which code each of its comments is about."""

from collections.abc import Iterator
from functools import cache

import tree_sitter_go
from attrs import frozen
from tree_sitter import Language, Node, Parser, Query, QueryCursor

FUNCTIONS = ("function_declaration", "method_declaration")
SPECIFICATIONS = ("type_spec", "type_alias", "var_spec", "const_spec")
CASES = ("expression_case", "type_case", "default_case")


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


@frozen
class Comment:
    """One line of a comment."""

    text: bytes
    line: int
    offset: int
    """Of its first byte in the file."""
    subject: range
    """The lines of the statement or field that it is beside or above, itself included."""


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
    comments = QueryCursor(query).captures(root).get("comment", [])
    comments.sort(key=lambda node: node.start_byte)
    alone = {line for node in comments if starts_line(node, source) for line in lines_of(node)}
    return Syntax(
        tuple(declare(name, node, alone) for name, node in declared_in(root)),
        tuple(line for node in comments for line in split(node, subject_of(node, alone))),
    )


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


def declare(name: str, node: Node, comment_lines: set[int]) -> Declaration:
    lines = lines_of(node)
    start = top_of_comment(lines.start, comment_lines)
    return Declaration(name, node.type in FUNCTIONS, start, lines.start, lines[-1])


def subject_of(comment: Node, comment_lines: set[int]) -> range:
    lines = lines_of(comment)
    if lines.start not in comment_lines:
        return lines
    top, bottom = top_of_comment(lines.start, comment_lines), lines.stop
    while bottom in comment_lines:
        bottom += 1
    parent = comment.parent
    if parent and parent.type in CASES and lines_of(parent).start == top - 1:
        return lines_of(parent)  # It opens a case, and is about all of it.
    following = comment.next_named_sibling
    while following and following.type == "comment":
        following = following.next_named_sibling
    if following and following.type == "statement_list":
        following = following.named_children[0]
    return range(top, lines_of(following).stop if following else bottom)


def top_of_comment(line: int, comment_lines: set[int]) -> int:
    while line - 1 in comment_lines:
        line -= 1
    return line


def split(comment: Node, subject: range) -> Iterator[Comment]:
    offset = comment.start_byte
    for line, text in enumerate((comment.text or b"").split(b"\n"), lines_of(comment).start):
        yield Comment(text, line, offset, subject)
        offset += len(text) + 1


def starts_line(node: Node, source: bytes) -> bool:
    _, column = node.start_point
    return not source[node.start_byte - column : node.start_byte].strip()


def lines_of(node: Node) -> range:
    """Counted from 1. A node that ends with its newline does not reach the next line."""
    (first, _), (last, column) = node.start_point, node.end_point
    return range(first + 1, max(first + 1, last + bool(column)) + 1)


def text_of(node: Node | None) -> str:
    return ((node and node.text) or b"").decode(errors="replace")
