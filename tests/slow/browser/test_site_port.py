"""The site with `--port`, on the Go that `genmirror port` writes, before and after some edits."""

import json
import re
import shutil
from contextlib import chdir

import pytest
from playwright.sync_api import expect

from genmirror.main import main
from tests.slow.browser.checks import check_legible, expect_fragment
from tests.slow.browser.test_site import excerpt, line, search_for, write

pytestmark = pytest.mark.browser

FILE = "objects/generator.go"


def cut(text, start, end):
    """The text without a piece, and that piece. It begins at the line that matches `start`."""
    piece = re.search(f"^[^\n]*{start}.*?^{end}\n", text, re.MULTILINE | re.DOTALL)[0]
    return text.replace(piece, "", 1), piece


@pytest.fixture(scope="module")
def module(tmp_path_factory):
    folder = tmp_path_factory.mktemp("port") / "m"
    assert main(["port", "-o", str(folder)]) == 0
    return folder


@pytest.fixture(scope="module")
def edited(module):
    folder = shutil.copytree(module, module.with_name("edited"))
    text, _ = cut((folder / FILE).read_text(), "// C:396$", "\t}")
    text, branch = cut(text, "// C:442$", "\t}")
    text = re.sub("^.*// C:400$", lambda found: branch + found[0], text, flags=re.MULTILINE)
    text = text.replace("genobject.c:374 _PyGen_yf", "genobject.c:100 _PyGen_yf")
    for deleted in "is_resume", "_gen_throw":  # The label throw_here of the second one stays.
        text, _ = cut(text, rf"// CPython: \S+ {deleted}$", "}")
    (folder / FILE).write_text(text + "\n// CPython: Objects/genobject.c:9 zzz_zzz\nvar x int\n")
    return folder


@pytest.fixture(scope="module")
def site(edited, tmp_path_factory):
    with chdir(edited / "vm"):
        return write(tmp_path_factory.mktemp("site"), excerpt(), "--port", "../../edited")


def number_of(edited, text):
    lines = (edited / FILE).read_text().splitlines()
    return next(number for number, found in enumerate(lines, 1) if found.endswith(text))


def listed(page, state):
    return page.locator(f"#overview [data-state={state}] li > a")


def beside(page, c_line):
    return page.locator(f'.row:has([id="genobject.c:{c_line}"]) .port')


def test_the_overview_agrees_with_audit(site, edited, open_page, capsys):
    capsys.readouterr()
    assert main(["audit", "--format", "json", str(edited)]) == 1
    audit, page = json.loads(capsys.readouterr().out), open_page(site)
    stale, unknown = (found for found in audit["citations"] if found["wrong"])
    expect(listed(page, "stale")).to_have_text(stale["c_symbols"])
    expect(page.locator("[data-state=stale]")).to_contain_text(stale["message"])
    expect(page.locator("[data-state=others]")).to_contain_text(unknown["message"])
    incomplete = [found["c_symbol"] for found in audit["unanchored"] if found["c_lines"]]
    assert incomplete == ["gen_close", "_gen_throw"]
    expect(listed(page, "incomplete")).to_have_text(incomplete)
    missing = [found["c_symbol"] for found in audit["uncited"] if found["python"]]
    assert missing == ["is_resume"]
    expect(listed(page, "missing")).to_have_text(missing)
    expect(page.locator("nav .state")).to_have_text(["missing", "stale", *["incomplete"] * 2])
    check_legible(page)

    page.locator("[data-state=stale] li div a").click()
    expect(page.locator(".port.selected")).to_contain_text(["genobject.c:100 _PyGen_yf"])


def test_each_finding_has_a_mark_at_its_place(site, edited, open_page):
    page = open_page(site)
    expect(line(page, "gen_close").locator(".note.incomplete")).to_have_count(2)
    expect(beside(page, 396)).to_contain_text("No Go is anchored to C:396")
    expect(page.locator(".port:has(.note.stale)")).to_contain_text(":100 _PyGen_yfline 100 is out")
    expect(beside(page, 376)).to_contain_text("// C:376")
    expect(line(page, "is_resume").locator(".finding")).to_contain_text("missing")
    # What is left of _gen_throw stays beside its own C.
    expect(line(page, "_gen_throw").locator("header .port")).to_contain_text("is not cited")
    expect(beside(page, 469)).to_have_text("No Go is anchored to C:469")


def test_a_moved_branch_says_where_it_is_and_the_rest_stays_level(site, edited, open_page):
    page = open_page(site, "#genobject.c:442")
    expect(beside(page, 405)).to_contain_text("// C:405")
    beside(page, 442).locator(".note.moved a").click()
    expect_fragment(page, f"#{FILE}:{number_of(edited, '// C:442')}")


def test_a_pasted_location_leads_to_the_ports_line(site, edited, open_page):
    number, page = number_of(edited, "// C:429"), open_page(site)
    for pasted in f"{edited / FILE}:{number}:9: oops", f"./generator.go:{number}":
        open_page(site, "#gen_repr")
        search_for(page, pasted)
        expect_fragment(page, f"#{FILE}:{number}")
    page.reload()
    expect(page.locator(".port.selected")).to_contain_text("// C:429")
    expect(page.locator(".port.selected")).to_be_in_viewport()

    page.fill("#query", f"{FILE}:{number_of(edited, 'var x int')}")  # The translation has no say.
    expect(page.locator("#found")).to_contain_text("outside")
    name = page.locator("#gen_close .line.go", has_text="// C:429").get_attribute("id")
    expect(line(open_page(site, f"#{name}"), name)).to_be_in_viewport()  # Its column was hidden.


def test_nothing_looks_wrong_in_a_port_that_was_not_edited(module, tmp_path, open_page):
    page = open_page(write(tmp_path, excerpt(), "--port", str(module)))
    expect(page.locator("#overview summary .state")).to_contain_text(["ported", "optional"])
    expect(page.locator(".finding, .note, nav .state, .port.copy")).to_have_count(0)
    values = line(page, "PyFrameState").locator(".row.anchored .port")
    expect(values).to_contain_text([re.compile(r"// C:\d+")] * 6)
