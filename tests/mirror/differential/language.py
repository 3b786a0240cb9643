"""The programs that language.txt stands for."""

from pathlib import Path

from tests.mirror.differential.kinds import KINDS, define

_EACH = "try each:\n"
_NAMESPACES = ["ns = globals()", "ns = {}", "ns = __import__('collections').UserDict()"]


def _sections():
    text = Path(__file__).with_name("language.txt").read_text(encoding="utf-8")
    for section in text.split("\n## ")[1:]:
        title, _, bodies = section.strip().partition("\n")
        yield title, [body for paragraph in bodies.split("\n\n") for body in _bodies(paragraph)]


def _bodies(paragraph):
    return paragraph.splitlines()[1:] if paragraph.startswith(_EACH) else [paragraph]


SECTIONS = dict(_sections())


def programs(title):
    """Sources that each define `f`, whose call makes something to drive."""
    for body in SECTIONS[title]:
        if title.startswith("top level"):
            for namespace in _NAMESPACES:
                yield f"{namespace}\nf = lambda: eval(top_level({body!r}), globals(), ns)"
        else:
            for kind in KINDS[1:] if title.startswith("async") else KINDS:
                yield define(kind, body)
