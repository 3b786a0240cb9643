"""Syntax highlighting, a line at a time, so that a page can give each line a row of its own."""

from markupsafe import Markup, escape
from pygments import token
from pygments.lexers import get_lexer_by_name

# The first match wins. `base.css` colours these classes.
CLASSES = (
    (token.Comment.Preproc, "tok-keyword"),
    (token.Comment, "tok-comment"),
    (token.String.Doc, "tok-comment"),
    (token.String, "tok-string"),
    (token.Number, "tok-constant"),
    (token.Keyword.Constant, "tok-constant"),
    (token.Keyword, "tok-keyword"),
    (token.Operator.Word, "tok-keyword"),
    (token.Name.Function, "tok-name"),
    (token.Name.Class, "tok-name"),
    (token.Name.Decorator, "tok-name"),
    (token.Name.Builtin, "tok-constant"),
    (token.Name.Exception, "tok-constant"),
)


def highlight_lines(source: str, language: str) -> list[Markup]:
    """Escaped HTML for each line of `source`: item 0 is line 1, and no span crosses a line."""
    lexer = get_lexer_by_name(language, stripnl=False)
    lines: list[list[str]] = [[]]
    for kind, text in lexer.get_tokens(source):
        style = next(
            (name for parent, name in CLASSES if token.is_token_subtype(kind, parent)), None
        )
        for index, piece in enumerate(text.split("\n")):
            if index:
                lines.append([])
            if piece:
                safe = escape(piece)
                lines[-1].append(f'<span class="{style}">{safe}</span>' if style else safe)
    # The lexer ends the text with a newline, which leaves an empty line after the last.
    return [Markup("".join(line)) for line in lines[:-1]]
