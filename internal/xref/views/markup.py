"""Code as the site shows it: coloured, with links, and fit for a narrow column."""

import re
from collections.abc import Mapping
from textwrap import dedent

from attrs import frozen
from markupsafe import Markup

from internal import pin
from internal.pages import highlight_lines
from internal.xref.columns import Code

DEEPEST_INDENT = 20
# These apply to highlighted code, which is escaped: a `<` can only begin a tag.
INDENT = re.compile(r"((?:<[^>]*>)*)( *)")
# A name, unless it is a field or a plain word such as `error`. Tags and entities are skipped.
NAME = re.compile(r"<[^>]*>|&\w+;|(?<!objects)(?<!vm)\.\w+|[a-z]+\b|(\w+)")
REFERENCE = re.compile(r"\b(gh-|GH-|bpo-|PEP )(\d+)")
UNBROKEN = re.compile(r"-&gt;|(?:#|//) C:[\d-]+")
GAP = re.compile(r'(?<=\S) {3,}(?=<span class="tok-comment">|\\(?:</span>)?$)')


@frozen
class Shown:
    html: Markup
    indent: int
    """Where the line continues, if it is wrapped."""


def show(code: Code, links: Mapping[str, str]) -> dict[int, Shown]:
    """`links` gives the fragment for each name that should be a link."""

    def link(match: re.Match[str]) -> str:
        target = links.get(match[1])
        return f'<a href="#{target}" tabindex="-1">{match[0]}</a>' if target else match[0]

    source = dedent("".join(f"{line.expandtabs(4)}\n" for line in code.text.values()))
    coloured = highlight_lines(source.replace("\r", " "), code.column.language)
    linked = (REFERENCE.sub(link_to_reference, NAME.sub(link, line)) for line in coloured)
    return dict(zip(code.text, map(narrowed, linked), strict=True))


def link_to_reference(match: re.Match[str]) -> str:
    addresses = {
        "gh-": f"{pin.REPOSITORY}/issues/{match[2]}",
        "bpo-": f"https://bugs.python.org/issue{match[2]}",
        "pep ": f"https://peps.python.org/pep-{match[2]:0>4}/",
    }
    return f'<a href="{addresses[match[1].lower()]}" tabindex="-1">{match[0]}</a>'


def narrowed(html: str) -> Shown:
    """Fit a line to a narrow column. Spaces that only align things shrink, but are still copied."""
    _, tags, spaces, rest = INDENT.split(html, maxsplit=1)
    indent, excess = spaces[:DEEPEST_INDENT], spaces[DEEPEST_INDENT:]
    rest = UNBROKEN.sub(lambda match: f'<span class="unbroken">{match[0]}</span>', rest)
    rest = GAP.sub(lambda match: f" {squeezed(match[0][1:])}", rest)
    return Shown(Markup(tags + indent + squeezed(excess) + rest), len(indent))


def squeezed(spaces: str) -> str:
    return spaces and f'<span class="squeezed">{spaces}</span>'
