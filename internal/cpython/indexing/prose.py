"""Blanks out the comments and strings of C, and leaves every line where it was."""

import re

COMMENT_OR_STRING = re.compile(
    r"""(?P<comment>/\*.*?\*/|//[^\n]*)|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'""", re.DOTALL
)


def without_comments(text: str) -> str:
    return COMMENT_OR_STRING.sub(lambda m: line_breaks(m) if m["comment"] else m[0], text)


def without_prose(text: str) -> str:
    return COMMENT_OR_STRING.sub(line_breaks, text)


def line_breaks(match: re.Match[str]) -> str:
    return "\n" * match[0].count("\n")
