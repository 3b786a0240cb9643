"""Reads and changes Go source, and keeps it as gofmt would have it."""

import re
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from functools import cache
from itertools import groupby

from tree_sitter import Node

from internal.gogen.layout import Line, render
from internal.gotree.syntax import FUNCTIONS, declared_in, grammar, parse, text_of

NAMES = ("identifier", "type_identifier")
MARK = re.compile(r"// ?(?:C:\d|ours\b)")
GROUP = re.compile(r"(?<=^const \(\n)(?:\t.*\n)+", re.MULTILINE)
IMPORTS = re.compile(r'^import (?:\(\n[^)]*\)|".*")\n\n', re.MULTILINE)


def encoded(text: str) -> bytes:
    """A port's file need not be valid UTF-8, and must come back as it was."""
    return text.encode(errors="surrogateescape")


def decoded(content: bytes) -> str:
    return content.decode(errors="surrogateescape")


def root_of(text: str) -> Node:
    return grammar()[0].parse(encoded(text)).root_node


def leaves(text: str) -> Iterator[Node]:
    stack = [root_of(text)]
    while stack:
        node = stack.pop()
        if node.child_count:
            stack += reversed(node.children)
        else:
            yield node


@cache
def declared(text: str) -> frozenset[str]:
    """The names that a file declares in its package. A method's is `Generator.Finalize`."""
    names = set()
    for name, node in declared_in(root_of(text)):
        if node.type in FUNCTIONS:
            names.add(re.sub(r"[(*)]|\[.*\]", "", name))
        else:
            names.update(map(text_of, node.children_by_field_name("name")))
    return frozenset(names - {"init", "_", ","})


@cache
def declarations(text: str) -> Mapping[str, str]:
    """Each declaration's text, with its doc comment."""
    lines = text.split("\n")
    found = parse(encoded(text)).declarations
    return {d.name: "\n".join(lines[d.start - 1 : d.end]) + "\n" for d in found}


def without(text: str, names: Container[str]) -> str:
    for name, declaration in declarations(text).items():
        if name in names:
            # A row of a group has no blank line above it.
            text = text.replace(
                declaration if declaration[0] == "\t" else f"\n{declaration}", "", 1
            )
    return text


def references(text: str) -> Iterator[tuple[str, Node]]:
    """Each name that is not a field's or a method's, with the package before it if it has one."""
    for node in leaves(text):
        before = node.prev_named_sibling
        is_selected = node.prev_sibling and node.prev_sibling.type == "."
        if is_selected and text_of(before) in ("objects", "vm"):
            yield text_of(before), node
        elif node.type in (*NAMES, "package_identifier") and not is_key(node):
            yield "", node


def is_key(node: Node) -> bool:
    following = node.parent and node.parent.next_sibling
    is_element = node.parent and node.parent.type == "literal_element"
    return bool(is_element and following and following.type == ":")


@cache
def mentioned(text: str) -> frozenset[str]:
    return frozenset(text_of(node) for _, node in references(text))


def renamed(text: str, new_name: Callable[[str, str], str], in_comments: Mapping[str, str]) -> str:
    """`new_name` is given each reference's package, or "", and its name."""
    changes = [(node, new_name(package, text_of(node))) for package, node in references(text)]
    comments = (node for node in leaves(text) if node.type == "comment")
    changes += ((node, reworded(text_of(node), in_comments)) for node in comments)
    content = bytearray(encoded(text))
    for node, new in sorted(changes, key=lambda change: -change[0].start_byte):
        content[node.start_byte : node.end_byte] = encoded(new)
    return aligned(GROUP.sub(lambda rows: aligned_rows(rows[0]), decoded(bytes(content))))


def reworded(comment: str, names: Mapping[str, str]) -> str:
    """A name of one word, such as None, is taken for Go's only where a doc comment starts."""

    def reword(word: re.Match[str]) -> str:
        starts_doc = re.fullmatch("// (A )?", comment[: word.start()])
        is_name = starts_doc or re.search("[a-z][A-Z]", word[0])
        return names.get(word[0], word[0]) if is_name else word[0]

    return (
        comment if comment.startswith("// CPython:") else re.sub(r"(?<![.\w])\w+", reword, comment)
    )


def aligned_rows(rows: str) -> str:
    """The rows of a group of constants: `Name Type = value`."""
    cells = (re.fullmatch(r"\t(\w+) +(\w.*)|\t(.*)", row) for row in rows.splitlines())
    lines = [Line(tuple(filter(None, row.groups())), depth=1) for row in cells if row]
    return "".join(f"{row}\n" for row in render(lines))


@cache
def aligned(text: str, padded: bool = True) -> str:
    """Line up the anchors of neighbouring lines, or put each one space after its code."""
    lines = text.split("\n")
    comments = {
        comment.line - 1: decoded(comment.text)
        for comment in parse(encoded(text)).comments
        if comment.block.is_beside_code and comment.block.nodes[0].text == comment.text
        if comment.text.startswith(b"//")
    }

    def shape(number: int) -> tuple[bool, int]:
        return number in comments, len(lines[number]) - len(lines[number].lstrip("\t"))

    for run in [list(run) for _, run in groupby(range(len(lines)), shape)]:
        if any(MARK.search(comments.get(number, "")) for number in run):
            codes = [lines[number].removesuffix(comments[number]).rstrip() for number in run]
            width = max(map(len, codes)) if padded else 0
            for number, code in zip(run, codes, strict=True):
                lines[number] = f"{code:{width}} {comments[number]}"
    return "\n".join(lines)


def imports_of(text: str) -> dict[str, str]:
    """By the name that the file knows it by, the path of each package that it imports."""
    found = {}
    stack = [node for node in root_of(text).children if node.type == "import_declaration"]
    while stack:
        node = stack.pop()
        stack += node.named_children
        if node.type == "import_spec":
            path = text_of(node.child_by_field_name("path"))[1:-1]
            found[text_of(node.child_by_field_name("name")) or path.rpartition("/")[2]] = path
    return found


def with_heading(text: str, package: str, *groups: Iterable[str]) -> str:
    """Give a file a new package clause, and these groups of imports."""
    blocks = ["".join(f"\t{row}\n" for row in rows) for rows in groups]
    rows = "\n".join(filter(None, blocks))
    imports = f"(\n{rows})" if rows.count("\n") > 1 else rows.strip()
    heading = f"package {package}\n" + (imports and f"\nimport {imports}\n")
    return re.sub(r"(?m)^package \w+\n", lambda _: heading, IMPORTS.sub("", text), count=1)
