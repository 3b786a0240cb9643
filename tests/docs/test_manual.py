"""What the manual shows is what happens. The tools' own pages are tested beside the tools."""

import doctest
import os
import re
import shlex
import shutil
import subprocess

import pytest

import internal.host
import objects
import vm
from internal.gogen.translation import load_translation
from tests.support.commands import GENMIRROR, ROOT, outcome
from tests.support.manual import blocks, commands, is_excerpt, page, sessions

PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


SESSIONS = sessions(
    page("docs/reading.md")
    + "".join(page("docs/commands.md", heading) for heading in ("Installing", "run", "trace"))
)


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


@pytest.mark.parametrize("line", commands(page("docs/reading.md") + page("CONTRIBUTING.md")))
def test_a_command_of_the_guides_runs(line, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    arguments = shlex.split(line)[1:]
    if arguments == ["xref", "tables"]:  # It writes to the checkout, so give it a copy.
        for name in ("docs", "objects", "vm", "internal"):
            shutil.copytree(ROOT / name, tmp_path / name)
        shutil.copy(ROOT / "go.mod.md", tmp_path)
        arguments += ["--root", "."]
    ran = outcome(GENMIRROR, *arguments, cwd=tmp_path)
    assert ran.status == 0, ran.stderr
    if "-o" in arguments:
        assert (tmp_path / arguments[arguments.index("-o") + 1]).exists()
    else:
        assert ran.stdout


def test_the_library_examples_run():
    (text,) = blocks("pycon", page("docs/api.md"))
    examples = doctest.DocTestParser().get_doctest(text, {}, "api.md", "api.md", 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


def test_the_tour_quotes_its_programs_whole():
    programs = blocks("python", page("docs/reading.md"))
    quoted = dict(program.removeprefix("# ").split("\n", 1) for program in programs)
    programs = ROOT.glob("examples/tour/*.py")
    assert quoted == {str(path.relative_to(ROOT)): path.read_text() for path in programs}


def test_every_public_name_and_host_trick_is_described():
    api = page("docs/api.md")
    assert [
        name for name in objects.__all__ + vm.__all__ if not re.search(rf"[`.]{name}\b", api)
    ] == []
    tricks = [path.name for path in ROOT.glob("internal/host/[a-z]*.py")]
    assert [name for name in tricks if f"`{name}`" not in internal.host.__doc__] == []


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for name, fragment in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / name if name else path
        assert target.exists()
        if fragment:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.MULTILINE)
            assert fragment in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


@pytest.mark.parametrize("name", PAGES, ids=lambda path: path.name)
def test_the_files_that_are_named_exist(name):
    named = re.findall(r"`((?:internal|objects|vm|tests|bench|cmd)/[\w/.]*)`", name.read_text())
    assert [path for path in named if not (ROOT / path).exists() and path[-3:] != ".go"] == []


def test_the_quoted_mirror_and_go_are_current():
    go = load_translation().file("objects/generator.py").text
    for language, name, source in (
        ("python", "README.md", page("objects/generator.py")),
        ("go", "README.md", go),
        ("go", "docs/porting.md", go),
    ):
        (quoted,) = blocks(language, page(name))
        assert is_excerpt(quoted, source)
