"""Deletes each anchored statement, field and row of the mirror, and sees the check fail."""

import re

import pytest
from attrs import evolve

from internal.mirror import MirrorFunction, load_mirror, parse_mirror, parse_source
from internal.mirror.table import load_table
from internal.xref.checking import rules
from internal.xref.proof.record import Record

TABLE = load_table()


def without(cited, anchor):
    """The lines of a file, less one statement. What takes its place is marked as ours.

    A branch loses only its condition, so that no other anchor goes with it.
    """
    lines = list(cited.source.lines)
    indent, word = re.match(r"( *)(\w*)", lines[anchor.line - 1]).groups()
    if word in ("if", "elif", "while"):
        filler = f"{indent}{word} True:  # ours"
    elif isinstance(cited, MirrorFunction) or lines[cited.line - 1].startswith("class "):
        filler = f"{indent}pass  # ours"
    else:
        filler = ""
    end = anchor.end_line + (lines[anchor.end_line].strip() == "):")
    lines[anchor.line - 1 : end] = [filler, *[""] * (end - anchor.line)]
    return lines


def with_definition(cited, lines):
    source = "\n".join([*[""] * (cited.start - 1), *lines[cited.start - 1 : cited.end]])
    mirror = parse_mirror({cited.path: source})
    assert mirror.problems == mirror.unmarked == ()
    (changed,) = mirror.cited
    assert len(changed.anchors) == len(cited.anchors) - 1
    everything = tuple(changed if other is cited else other for other in TABLE.mirror.cited)
    return evolve(TABLE, mirror=evolve(TABLE.mirror, cited=everything))


def is_noticed(cited, lines):
    """By the anchors' rules, which are quick to try, or else by the digests of the proof."""
    if any(rules.problems(with_definition(cited, lines))):
        return True
    sources = {**TABLE.mirror.sources, cited.path: parse_source(cited.path, "\n".join(lines))}
    record = Record(TABLE.index, evolve(TABLE.mirror, sources=sources))
    if cited.c_symbol in record.definitions:
        return not record.is_fresh(cited.c_symbol)
    return any(record.problems())  # A struct is in the digest of whatever uses it.


def test_nothing_is_wrong_to_begin_with():
    assert rules.check(TABLE) == []
    assert list(Record(TABLE.index, TABLE.mirror).problems()) == []


@pytest.mark.parametrize("path", load_mirror().sources)
def test_no_anchored_statement_can_be_deleted(path):
    unnoticed = [
        f"{path}:{anchor.line}"
        for cited in TABLE.mirror.cited
        if cited.path == path
        for anchor in cited.anchors
        if not is_noticed(cited, without(cited, anchor))
    ]
    assert unnoticed == []


def test_no_cited_definition_can_be_deleted():
    for cited in TABLE.mirror.cited:
        rest = tuple(other for other in TABLE.mirror.cited if other is not cited)
        assert any(rules.problems(evolve(TABLE, mirror=evolve(TABLE.mirror, cited=rest)))), cited
