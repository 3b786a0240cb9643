"""The site that `genmirror xref --all --format html` writes."""

import pytest
from playwright.sync_api import expect

from genmirror.main import main
from internal.xref.index import GENOBJECT
from internal.xref.table import load_table
from internal.xref.views.site import write_site
from tests.pages.address import expect_fragment
from tests.xref import placeholder

pytestmark = pytest.mark.browser

HOSTILE = '</code><script>alert("gen_close(")</script><img src=x onerror=alert(1)> &lt;'


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    with placeholder.pinned(folder, lambda n: HOSTILE if n == 389 else f"c_line_{n}();") as c:
        options = ["--all", "--format", "html", "--cpython", str(c)]
        assert main(["xref", *options, "-o", str(folder / "a sïte")]) == 0
    return folder / "a sïte/index.html"


def line(page, name):
    return page.locator(f'[id="{name}"]')


def mirror_of(c_line):
    ((function, anchor),) = load_table().mirror.at(GENOBJECT, c_line)
    return f"{function.path}:{anchor.line}"


def marked(page, kind):
    return set(page.locator(f".line.{kind}").evaluate_all("all => all.map(line => line.id)"))


def test_every_anchor_is_level_with_its_c_line(site, open_page):
    page = open_page(site)
    boxes = page.locator(".line[id]").evaluate_all(
        "all => all.map(line => [line.id, line.getBoundingClientRect().top])"
    )
    tops = dict(boxes)
    assert len(tops) == len(boxes)
    for function in load_table().mirror.functions:
        firsts = {min(anchor.c_lines): anchor for anchor in reversed(function.anchors)}
        for c_line, anchor in firsts.items():
            c_id = f"{function.c_file.partition('/')[2]}:{c_line}"
            assert tops[c_id] == tops[f"{function.path}:{anchor.line}"]
    assert page.locator(".card").count() >= 96
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    targets = "a[href^='#']"
    dead = "all => all.map(a => a.hash).filter(hash => !document.getElementById(hash.slice(1)))"
    assert page.locator(targets).evaluate_all(dead) == []


def test_hovering_lights_the_counterpart_both_ways(site, open_page):
    page = open_page(site, "#gen_close")
    together = {"genobject.c:437", "genobject.c:438", mirror_of(437)}
    line(page, "genobject.c:438").hover()
    assert marked(page, "lit") == together
    line(page, "genobject.c:436").hover()
    assert marked(page, "lit") == {"genobject.c:436"}
    line(page, mirror_of(437)).hover()
    assert marked(page, "lit") == together


def test_each_line_has_a_link_that_reopens_it(site, open_page):
    page = open_page(site, "#genobject.c:2116")
    expect(line(page, "genobject.c:2116")).to_be_in_viewport()
    assert marked(page, "selected") == {"genobject.c:2116", mirror_of(2116)}
    expect(page.locator("nav [aria-current]")).to_have_text("async_gen_athrow_send")

    line(page, mirror_of(2115)).locator(".number").click()
    expect_fragment(page, f"#{mirror_of(2115)}")
    page.reload()
    assert marked(page, "selected") == {"genobject.c:2115", mirror_of(2115)}


def test_search_by_any_name_or_a_line(site, open_page):
    page = open_page(site, "#%")
    for query, fragment in {
        "gen_close": "gen_close",
        "GenSendEx": "gen_send_ex2",
        "objects.generatorthrow": "gen_throw",
        "(*Generator).Close": "gen_close",
        "coroSendMethod": "gen_send",
        "vm.SetException": "_gen_throw",
        "SEND": "SEND",
        "410": "genobject.c:410",
        "bytecodes.c:1320": "bytecodes.c:1320",
    }.items():
        page.keyboard.press("/")
        page.keyboard.insert_text(query)
        page.keyboard.press("Enter")
        expect_fragment(page, f"#{fragment}")
        expect(line(page, fragment)).to_be_in_viewport()

    page.fill("#query", "<b>(nothing")
    expect(page.locator("#found")).to_contain_text("None of")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    page.fill("#query", "coro_wrapper_")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_fragment(page, "#coro_wrapper_iternext")


def test_keys_step_through_lines_and_functions(site, open_page):
    page = open_page(site, "#gen_close")
    for key, fragment in [
        ("j", "genobject.c:391"),
        ("j", "genobject.c:392"),
        ("k", "genobject.c:391"),
        ("n", "_gen_throw"),
        ("p", "gen_close"),
    ]:
        page.keyboard.press(key)
        expect_fragment(page, f"#{fragment}")


def test_a_call_links_to_the_function(site, open_page):
    page = open_page(site, "#gen_close")
    line(page, mirror_of(405)).get_by_role("link", name="GenClose").click()
    expect_fragment(page, "#gen_close_iter")


def test_source_text_stays_text(site, open_page):
    page = open_page(site)
    assert line(page, "genobject.c:389").locator("code").text_content() == HOSTILE
    assert page.locator("main img, main script").count() == 0


def test_without_the_c_there_are_permalinks_and_advice(tmp_path, open_page):
    page = open_page(write_site(load_table(), {}, tmp_path), "#genobject.c:391")
    expect(page.locator(".notice")).to_contain_text("genmirror xref fetch")
    expect(line(page, "genobject.c:391").locator(".permalink")).to_have_attribute(
        "href", "https://github.com/python/cpython/blob/v3.14.7/Objects/genobject.c#L391"
    )
    assert page.locator(".line.c code").count() == 0
    assert marked(page, "selected") == {"genobject.c:391", mirror_of(391)}
