"""One Python file: its syntax tree and its comments."""

import ast
import io
import tokenize
from functools import lru_cache

from attrs import frozen

from internal.errors import UsageError


class Untranslatable(UsageError):
    """Python outside the subset that a tool can read. The message starts with `file:line`."""


@frozen
class Comment:
    text: str
    """Without the `#`."""
    column: int
    is_alone: bool
    """Whether it has its line to itself."""


class Source:
    """`path` is from the top of the project, as in `objects/generator.py`."""

    def __init__(self, path: str, text: str) -> None:
        self.path, self.lines = path, tuple(text.split("\n"))
        self.package = path.partition("/")[0]
        self.module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
        self.tree = ast.parse(text, path)
        self.comments: dict[int, Comment] = {}
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                is_alone = not token.line[:column].strip()
                self.comments[line] = Comment(token.string[1:].strip(), column, is_alone)

    def copy_of[T: ast.stmt](self, node: T) -> T:
        """A top-level definition for the caller to change. Parsing is quicker than `deepcopy`."""
        lines = self.lines[node.lineno - 1 : node.end_lineno]
        (copy,) = ast.parse("\n" * (node.lineno - 1) + "\n".join(lines), self.path).body
        assert isinstance(copy, type(node))
        return copy

    def refuse(self, node: ast.AST, why: str = "") -> Untranslatable:
        code = ast.unparse(node).partition("\n")[0]
        place = f"{self.path}:{getattr(node, 'lineno', 1)}"
        return Untranslatable(f"{place}: cannot translate `{code}`{why and ': '}{why}")

    def mark(self, line: int) -> str:
        """The comment that ends a line of code, less what is addressed to Python's tools."""
        parts = self.comments[line].text.split("  # ") if line in self.comments else []
        return " ".join(p for p in parts if not p.startswith(("pragma:", "type:", "noqa")))

    def text_of(self, node: ast.expr) -> str:
        return self.lines[node.lineno - 1][node.col_offset : node.end_col_offset]

    def comments_above(self, node: ast.stmt | ast.expr) -> list[str]:
        line = min(part.lineno for part in (node, *getattr(node, "decorator_list", ())))
        above: list[str] = []
        while (line := line - 1) in self.comments and self.comments[line].is_alone:
            above.insert(0, self.comments[line].text)
        return above


@lru_cache(maxsize=100)
def parse_source(path: str, text: str) -> Source:
    """Each text is parsed once, whichever tools ask for it. It may raise `SyntaxError`."""
    return Source(path, text)
