"""What the manual shows is what happens. The tools' own pages are tested beside the tools."""

import doctest
import os
import re
import subprocess

import pytest

import objects
import vm
from internal.gogen.translation import load_translation
from tests.support.commands import GENMIRROR, ROOT

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def blocks(language, *pages):
    text = "".join((ROOT / page).read_text() for page in pages)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


SESSIONS = [
    session.partition("\n")[::2]
    for block in blocks("console", "README.md", "docs/tour.md", "docs/commands.md")
    for session in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]
]


@pytest.mark.parametrize(("command", "shown"), SESSIONS, ids=[command for command, _ in SESSIONS])
def test_a_command_prints_what_is_shown(command, shown):
    path = {"PATH": f"{GENMIRROR.parent}{os.pathsep}{os.environ['PATH']}", "PYTHONUNBUFFERED": "1"}
    printed = subprocess.run(
        command,
        shell=True,
        cwd=ROOT,
        env=os.environ | path,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout
    runs = re.split(r"^\.\.\.\n", shown, flags=re.MULTILINE)
    assert re.fullmatch(r"(?:.*\n)*?".join(map(re.escape, runs)), printed), printed


@pytest.mark.parametrize("page", ["README.md", "docs/api.md"])
def test_the_library_examples_run(page):
    examples = doctest.DocTestParser().get_doctest(
        "".join(blocks("pycon", page)), {}, page, page, 0
    )
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_tour_quotes_its_programs_whole():
    quoted = dict(
        block.removeprefix("# ").split("\n", 1) for block in blocks("python", "docs/tour.md")
    )
    programs = ROOT.glob("examples/tour/*.py")
    assert quoted == {str(path.relative_to(ROOT)): path.read_text() for path in programs}


def test_every_public_name_and_host_trick_is_described():
    api, architecture = (
        (ROOT / "docs" / name).read_text() for name in ("api.md", "architecture.md")
    )
    assert [
        name for name in objects.__all__ + vm.__all__ if not re.search(rf"[`.]{name}\b", api)
    ] == []
    tricks = [path.name for path in ROOT.glob("internal/host/[a-z]*.py")]
    assert [name for name in tricks if f"`{name}`" not in architecture] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, fragment in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / name if name else page
        assert target.exists()
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_quotes_the_mirror_and_its_go():
    def statements(lines):
        return [" ".join(line.split()) for line in lines]

    python = (ROOT / "objects" / "generator.py").read_text().split("\n")
    for language, source in (
        ("python", python),
        ("go", load_translation().file("objects/generator.py").lines),
    ):
        (quoted,) = blocks(language, "README.md")
        rest = iter(statements(source))
        assert all(line in rest for line in statements(quoted.splitlines()))
