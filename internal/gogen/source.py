"""One Python file: its syntax tree and its comments."""

import ast
import io
import tokenize
from collections.abc import Iterator
from itertools import pairwise

from attrs import frozen

from internal.errors import UsageError


class Untranslatable(UsageError):
    """Python that is outside the translator's subset. The message starts with `file:line`."""


@frozen
class Comment:
    text: str
    """Without the `#`."""
    column: int
    is_alone: bool
    """Whether it has its line to itself."""


class Source:
    def __init__(self, path: str, text: str) -> None:
        self.path, self.lines = path, text.splitlines()
        self.package = path.partition("/")[0]
        try:
            self.tree = ast.parse(text, path)
        except SyntaxError as error:
            raise Untranslatable(f"{path}:{error.lineno}: {error.msg}") from None
        self.comments: dict[int, Comment] = {}
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                line, column = token.start
                is_alone = not token.line[:column].strip()
                self.comments[line] = Comment(token.string[1:].strip(), column, is_alone)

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


def documented(body: list[ast.stmt]) -> Iterator[tuple[ast.stmt, str]]:
    """Each statement of a module or a class, with the docstring that is in it or follows it."""
    for node, following in pairwise([*body, ast.Pass()]):
        if isinstance(node, ast.FunctionDef | ast.ClassDef):
            yield node, ast.get_docstring(node) or ""
        elif not is_docstring(node):
            yield node, ast.get_docstring(ast.Module([following], [])) or ""


def is_docstring(node: ast.stmt) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)
