"""C as a syntax tree."""

import re

import tree_sitter_c
from tree_sitter import Language, Node, Parser

from internal.cpython.indexing.prose import without_comments

GENERATOR_HEAD = "_PyGenObject_HEAD"
"""The macro that gives generators, coroutines and async generators their fields."""

# Macros that stand where the parser expects a name, or that bring their own punctuation.
UNPARSABLE = re.compile(
    r"(?<!#define )\b(_Py_HOT_FUNCTION|DONT_SLP_VECTORIZE|PyObject_HEAD\b"
    rf"|(PyVarObject_HEAD_INIT|{GENERATOR_HEAD})\(.*\))"
)


def parse(text: str) -> Node:
    parser = Parser(Language(tree_sitter_c.language()))
    return parser.parse(UNPARSABLE.sub("", without_comments(text)).encode()).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode()
