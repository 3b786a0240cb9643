"""Reading the manual's pages, so that tests can run what they show."""

import re

from tests.support.commands import ROOT


def page(name, heading=None):
    """The text of a page, or of one of its sections."""
    text = (ROOT / name).read_text(encoding="utf-8")
    return text if heading is None else text.split(f"\n## {heading}\n")[1].split("\n## ")[0]


def blocks(language, text):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


def commands(text):
    """The lines of the `sh` blocks, which show no output."""
    return [line for block in blocks("sh", text) for line in block.splitlines()]


def sessions(text):
    """Each command of the `console` blocks, with the output that is shown for it."""
    found = re.split(r"^\$ ", "".join(blocks("console", text)), flags=re.MULTILINE)[1:]
    return [session.partition("\n")[::2] for session in found]


def is_excerpt(shown, printed):
    """Whether the lines that are shown were printed in that order, spacing aside."""
    rest = (line.split() for line in printed.splitlines())
    return all(words in rest for words in map(str.split, shown.splitlines()) if words != ["..."])
