"""Carries over the comments and blank lines within one definition, each to its place."""

import ast
from collections.abc import Iterator
from itertools import groupby

from internal.gogen.expressions import Expressions
from internal.gogen.layout import BLANK, Line, line
from internal.gogen.prose import Prose
from internal.gogen.types import BOOL
from internal.mirror import INVARIANT
from internal.mirror.syntax import intro_end


class Comments:
    def __init__(self, prose: Prose, go: Expressions) -> None:
        self.prose, self.go, self.source = prose, go, go.owner.source
        self.done = intro_end(go.owner.node)
        """The last line of Python that has been carried over."""

    def marked(self, node: ast.stmt | ast.expr, *cells: str) -> Line:
        """A line of code, with the anchor or the mark that ends the Python's."""
        mark = self.prose.reword(self.source.mark(node.lineno))
        return line(*cells, mark and f"// {mark}", origin=node.lineno)

    def member(self, node: ast.stmt | ast.expr, *cells: str) -> list[Line]:
        """A field or a row, below its comment."""
        above = self.prose.comment(" ".join(self.source.comments_above(node)))
        return [*above, self.marked(node, *cells)]

    def before(self, end: int) -> list[Line]:
        """All that stands above this line, and has not been carried over yet."""
        numbers, self.done = range(self.done + 1, end), max(self.done, end - 1)
        lines: list[Line] = []
        for is_prose, run in groupby(numbers, self.is_prose):
            lines += (self.paragraph if is_prose else self.others)(list(run))
        return lines

    def after(self, last: ast.stmt) -> list[Line]:
        """The comments that close a block: those that are indented with its last statement."""
        end = max(self.done, last.end_lineno or 0) + 1
        while (comment := self.source.comments.get(end)) and comment.column == last.col_offset:
            end += 1
        return self.before(end)

    def text(self, number: int) -> str:
        return self.source.lines[number - 1].strip()

    def is_prose(self, number: int) -> bool:
        return self.text(number).startswith("#") and not INVARIANT.match(self.text(number))

    def paragraph(self, numbers: list[int]) -> list[Line]:
        text = " ".join(self.source.comments[number].text for number in numbers)
        return self.prose.comment(text, origin=numbers[0])

    def others(self, numbers: list[int]) -> Iterator[Line]:
        for number in numbers:
            if match := INVARIANT.match(self.text(number)):
                check = f"invariant(unchecked || {self.claim(match[1], number)})"
                yield line(check, f"// C:{match[2]}", origin=number)
            elif not self.text(number):
                yield BLANK

    def claim(self, python: str, number: int) -> str:
        tree = ast.increment_lineno(ast.parse(python, mode="eval"), number - 1)
        return self.go.operand(tree.body, BOOL, 1, 2)
