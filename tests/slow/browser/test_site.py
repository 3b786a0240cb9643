"""The site that `genmirror xref --all --format html` writes.

What follows a change of address or a scroll happens later than the key or click, so these tests
wait for it with `expect`, and read the page directly only when nothing is pending.
"""

import re
from unittest.mock import patch

import pytest
from attrs import evolve
from playwright.sync_api import expect

from genmirror.main import main
from internal.cpython.index import CEVAL, GENOBJECT
from internal.mirror import load_mirror
from internal.mirror.table import load_table
from internal.xref.columns import Column, go_code
from internal.xref.programs import load_programs
from internal.xref.proof.record import Record
from internal.xref.sources import Sources
from internal.xref.views.site import write_site
from tests.slow.browser.checks import PHONE, check_legible, expect_fragment, fits_the_window
from tests.tools.xref import placeholder, ports, queries

pytestmark = pytest.mark.browser

HOSTILE = '</code><script>alert("gen_close(")</script><img src=x onerror=alert(1)> &lt; a->b'
EXCERPT = re.compile(
    "PyGen_GetCode|gen_clear_frame|gen_close(_iter)?|_gen_throw|gen_repr|coro_wrapper_(send|close)"
    "|async_gen_(init_hooks|athrow_send)|_PyEval_GetANext|is_resume|_PyGen_yf|PyFrameState"
)


def c_text(number):
    return {389: HOSTILE, 399: ""}.get(number, f"c_line_{number}();")


def excerpt():
    """The whole site is slow to load and to query, so most tests have a few of its cards."""
    table = evolve(load_table())
    table.entries[:] = [entry for entry in table.entries if EXCERPT.fullmatch(entry.symbol.name)]
    return table


def write(folder, table, *options, lacking=()):
    with (
        placeholder.pinned(folder, c_text) as checkout,
        patch("genmirror.xref.load_table", return_value=table),
    ):
        for file in lacking:
            (checkout / file).unlink()
        site = ["--all", "--format", "html", "-o", str(folder / "a sïte")]
        assert main(["xref", *site, "--cpython", str(checkout), *options]) == 0
    return folder / "a sïte/index.html"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    return write(tmp_path_factory.mktemp("site"), excerpt())


def line(page, name):
    return page.locator(f'[id="{name}"]')


def mirror_of(c_line):
    ((cited, anchor),) = load_mirror().at(GENOBJECT, c_line)
    return f"{cited.path}:{anchor.line}"


def go_of(c_line):
    ((cited, _),) = load_mirror().at(GENOBJECT, c_line)
    go = go_code(cited)
    return next(f"{go.path}:{anchor.line}" for anchor in go.anchors if c_line in anchor.c_lines)


def together(*c_lines):
    return {*(f"genobject.c:{n}" for n in c_lines), *map(mirror_of, c_lines), *map(go_of, c_lines)}


def expect_marked(page, kind, names):
    for name in names:
        expect(line(page, name)).to_contain_class(kind)
    expect(page.locator(f".line.{kind}")).to_have_count(len(names))


def top(page, name):
    return line(page, name).bounding_box()["y"]


def search_for(page, query):
    page.keyboard.press("/")
    page.keyboard.insert_text(query)
    page.keyboard.press("Enter")


def scroll_to(page, name):
    """As the reader would with the wheel: the address and the selection stay as they are.

    A card out of sight has only an estimated height, so this goes on until the layout has settled.
    """
    line(page, name).evaluate("""async card => {
        for (let settled = 0, frames = 0; settled < 5 && frames < 100; frames++) {
            const { top } = card.getBoundingClientRect();
            settled = Math.abs(top) < 1 ? settled + 1 : 0;
            scrollBy(0, top);
            await new Promise(requestAnimationFrame);
        }
    }""")


def test_the_whole_site(tmp_path, open_page):
    path = write(tmp_path, load_table())
    page = open_page(path, "#genobject.c:2116")
    expect(line(page, "genobject.c:2116")).to_be_in_viewport()
    assert fits_the_window(page)
    check_links(page)
    check_levels(page)
    check_search(page)
    check_shared_lines(page)


def check_levels(page):
    beside = {}
    lines = "row => findAll('[data-line]', row).map(line => line.dataset.line).join(' ')"
    for row in page.evaluate(f"findAll('.row').map({lines}).join('\\n')").splitlines():
        for name in row.split():
            beside.setdefault(name, set()).update(row.split())
    for cited in load_mirror().cited:
        go = go_code(cited)
        is_alias, taken = go.text[go.line].endswith(" GenObject"), set()
        for anchor in cited.anchors:
            row = beside[f"{cited.path}:{anchor.line}"]
            if taken.isdisjoint(anchor.c_lines):
                assert f"{cited.c_file.rpartition('/')[2]}:{anchor.c_lines[0]}" in row
            taken.update(anchor.c_lines)
            if not is_alias:
                assert any(name.startswith(f"{go.path}:") for name in row), (cited.path, anchor)


def check_links(page):
    ids = page.evaluate("findAll('[id]').map(element => element.id).join(' ')").split()
    assert len(ids) == len(set(ids))
    assert {entry.symbol.name for entry in load_table().entries} <= set(ids)
    targets = page.evaluate("""findAll("a[href^='#']").map(a => a.hash.slice(1)).join(" ")""")
    assert set(targets.split()) <= set(ids)


def check_search(page):
    """It takes each query that the command does, and leads to the same entry and lines."""
    best = """query => {
        const [{ card, lines }] = search(query);
        markWithCounterparts("selected", lines);
        return [card.id, findAll(".c.selected .number").map(n => +n.text)];
    }"""
    for query, found in {**queries.NAMES, "vm.SetException": ["_gen_throw"]}.items():
        assert page.evaluate(best, query)[0] == found[0], query
    for query, (symbol, c_lines) in queries.PLACES.items():
        card, selected = page.evaluate(best, query)
        assert card == symbol and set(selected) >= set(c_lines), query


def check_shared_lines(page):
    """A line that is shown twice has an address for each place, by a click or by the search."""
    again = page.locator(".card .line.c[id*='@']")
    for repeated in again.first, again.last:
        name, card = repeated.evaluate("line => [line.id, line.closest('.card').id]")
        repeated.locator(".number").click()
        expect_fragment(page, f"#{name}")
        search_for(page, "gen_repr")
        expect(repeated).not_to_be_in_viewport()
        page.go_back()
        expect(repeated).to_be_in_viewport()
        expect(repeated).to_contain_class("selected")
    page.fill("#query", repeated.get_attribute("data-line"))
    page.locator(f"nav [data-card={card}] a").click()
    expect_fragment(page, f"#{name}")


def check_headings(page):
    """Each heading of each card starts and ends where its column does."""
    misplaced = """() => findAll(".card:has(.row)").filter(card => {
        const edges = cells => String(findAll(cells, card).filter(cell => cell.checkVisibility())
            .map(cell => cell.getBoundingClientRect())
            .flatMap(box => [box.left, box.right].map(Math.round)));
        return edges("header > div") !== edges(".remarks + .row > .line");
    }).map(card => card.id)"""
    page.add_style_tag(content=".card { content-visibility: visible }")
    assert page.evaluate(misplaced) == []


def test_it_is_legible_and_its_headings_stand_over_their_columns(site, open_page):
    page = open_page(site, "#genobject.c:437")
    line(page, "genobject.c:442").hover()
    check_headings(page)
    check_legible(page)


def test_a_phone_shows_one_column_at_a_time_and_keeps_the_place(site, page, open_page):
    page.set_viewport_size(PHONE)
    open_page(site, f"#{go_of(2116)}")
    for column, name in ("go", go_of(2116)), ("python", mirror_of(2116)), ("c", "genobject.c:2116"):
        expect(page.locator("#columns")).to_be_in_viewport()
        page.click(f"#columns [data-column={column}]")
        expect(line(page, name)).to_be_in_viewport()
        assert line(page, name).bounding_box()["width"] > 0.9 * PHONE["width"]
        assert fits_the_window(page)
    page.set_viewport_size({"width": 1366, "height": 768})
    expect(page.locator("#columns [aria-pressed=true]")).to_have_count(3)


def test_hovering_in_any_column_lights_the_others(site, open_page):
    page = open_page(site, "#genobject.c:437")
    for name in ("genobject.c:438", mirror_of(437), go_of(437)):
        line(page, name).hover()
        expect_marked(page, "lit", together(437, 438))
        line(page, "genobject.c:439").hover()
        expect_marked(page, "lit", {"genobject.c:439"})


def test_a_c_line_has_a_counterpart_or_says_why_not(site, open_page):
    page = open_page(site)
    expect(line(page, "genobject.c:389")).to_have_attribute("title", "Not in the mirror: cast")
    line(page, "genobject.c:418").hover()
    expect(page.locator(".lit")).to_contain_text(["c_line_418", "# invariant", "invariant("])
    expect(line(page, "gen_close").locator(".python a", has_text="gh-100762")).to_have_attribute(
        "href", "https://github.com/python/cpython/issues/100762"
    )


def test_each_line_has_a_link_that_reopens_it(site, open_page):
    page = open_page(site, "#genobject.c:2116")
    expect(line(page, "genobject.c:2116")).to_be_in_viewport()
    expect_marked(page, "selected", together(2116))
    heading = line(page, "async_gen_athrow_send").locator("header").bounding_box()
    assert top(page, "genobject.c:2116") > heading["y"] + heading["height"]
    expect(page.locator("nav [aria-current]")).to_have_text("async_gen_athrow_send")

    for name, c_line in ((mirror_of(2115), 2115), (go_of(2116), 2116)):
        line(page, name).locator(".number").click()
        expect_fragment(page, f"#{name}")
        page.reload()
        expect_marked(page, "selected", together(c_line))


def test_the_reader_chooses_the_columns_and_keeps_their_place(site, open_page):
    page = open_page(site, "#genobject.c:2116")
    expect(line(page, go_of(2116))).to_be_in_viewport()
    wide = line(page, go_of(2116)).bounding_box()["width"]
    page.click("#columns [data-column=python]")
    expect(line(page, mirror_of(2116))).to_be_hidden()
    expect(line(page, go_of(2116))).to_be_in_viewport()
    assert line(page, go_of(2116)).bounding_box()["width"] > 1.4 * wide
    assert top(page, go_of(2116)) == top(page, "genobject.c:2116")

    page.reload()
    expect(line(page, mirror_of(2116))).to_be_hidden()
    for key in "13":  # The last column stays.
        page.keyboard.press(key)
    expect(page.locator("#columns [aria-pressed=true]")).to_have_text(["Go"])
    page.keyboard.press("j")
    expect_fragment(page, f"#{go_of(2117)}")


def test_a_search_opens_its_lines_at_an_address_that_can_be_shared(site, open_page):
    page = open_page(site, "#%")
    search_for(page, f"{queries.PERMALINK}#L409-L410")
    expect_fragment(page, "#genobject.c:409-410")
    page.reload()
    expect_marked(page, "selected", together(409, 410))
    expect(line(page, "genobject.c:409")).to_be_in_viewport()
    search_for(page, mirror_of(2116).removeprefix("objects/"))
    expect_marked(page, "selected", together(2116))
    expect(line(page, "genobject.c:2116")).to_be_in_viewport()


def test_the_search_lists_near_matches_and_explains_a_miss(site, open_page):
    page = open_page(site)
    for query, answer in {"<b>(nothing": "None of", "ceval.c:9": "is outside"}.items():
        page.fill("#query", query)
        expect(page.locator("#found")).to_contain_text(answer)
        page.keyboard.press("ArrowDown")
        page.keyboard.press("Enter")
    page.fill("#query", "coro_wrapper_")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect_fragment(page, "#coro_wrapper_close")


def test_escape_leaves_the_search_and_the_keys_work_again(site, open_page):
    page = open_page(site, "#gen_close")
    page.keyboard.press("/")
    page.keyboard.insert_text("gen_repr")
    page.keyboard.press("Escape")
    expect(page.locator("#query")).not_to_be_focused()
    expect(page.locator("#contents li[hidden]")).to_have_count(0)
    page.keyboard.press("n")
    expect_fragment(page, "#_gen_throw")


def test_keys_step_through_statements_and_definitions(site, open_page):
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


def test_keys_and_links_start_from_where_the_reader_has_scrolled(site, open_page):
    page = open_page(site, "#_gen_throw")
    follow = [lambda: page.keyboard.press("n"), page.locator("nav [href='#_gen_throw']").click]
    for action in follow:  # Each leads to the address that the page already has.
        scroll_to(page, "gen_close")
        action()
        expect(line(page, "genobject.c:466")).to_be_in_viewport()

    page.keyboard.press("j")
    expect_fragment(page, "#genobject.c:469")
    scroll_to(page, "async_gen_init_hooks")
    page.keyboard.press("j")
    expect_fragment(page, "#genobject.c:1503")
    scroll_to(page, "gen_close")
    page.keyboard.press("k")
    expect(line(page, "gen_close").locator(".line.c.selected").first).to_be_in_viewport()


def drag(page, first, last):
    start, end = (line(page, name).locator("code").bounding_box() for name in (first, last))
    page.mouse.move(start["x"] + 1, start["y"] + 5)
    page.mouse.down()
    page.mouse.move(end["x"] + end["width"] - 2, end["y"] + end["height"] - 5, steps=4)
    page.mouse.up()


def copied(page):
    page.evaluate("addEventListener('copy', e => { copied = e.clipboardData.getData('text') })")
    page.keyboard.press("Control+c")
    return page.evaluate("copied")


def test_a_selection_holds_one_language(site, open_page):
    page = open_page(site, "#genobject.c:396")
    drag(page, "genobject.c:397", "genobject.c:401")
    assert copied(page).split("\n") == [c_text(number) for number in range(397, 402)]
    assert "C:" not in page.evaluate("getSelection().toString()")

    drag(page, mirror_of(396), mirror_of(400))
    path, first = mirror_of(396).split(":")
    source = load_mirror().sources[path].lines[int(first) - 1 : int(mirror_of(400).split(":")[1])]
    assert copied(page) == "\n".join(source)

    line(page, "gen_close").locator(".python .name").hover()
    page.mouse.down()
    line(page, go_of(400)).hover()
    page.mouse.up()
    assert "C:396" not in page.evaluate("getSelection().toString()")


def test_a_call_links_to_the_function_in_each_language(site, open_page):
    page = open_page(site)
    for name in (mirror_of(393), go_of(393)):
        page.evaluate("location.hash = 'gen_close'")
        expect(line(page, name)).to_be_in_viewport()
        line(page, name).locator("code a").click()
        expect_fragment(page, "#gen_clear_frame")
        page.go_back()
        expect(line(page, name)).to_contain_class("selected")
        expect(line(page, name)).to_be_in_viewport()


def test_a_function_links_to_a_program_that_can_be_saved(site, open_page):
    page = open_page(site, "#gen_close")
    line(page, "gen_close").locator(".program-link").click()
    (program,) = (program for program in load_programs() if "gen_close" in program.reaches)
    shown = line(page, f"program-{program.name}")
    expect(shown).to_be_in_viewport()
    with page.expect_download() as download:
        shown.locator("a[download]").click()
    assert download.value.path().read_text() == program.source


def test_a_function_says_whether_it_is_proved_and_under_which_assumptions(site, open_page):
    page, table = open_page(site, "#gen_close"), load_table()
    record = Record(table.index, table.mirror)
    for name, words in {"gen_close": "departure", "async_gen_init_hooks": "assumes"}.items():
        proof, shown = record.proof_of(name), line(page, name).locator(".proof")
        expect(shown).to_contain_text(re.compile(f"Proved equal to the C.*{words}"))
        shown.locator("summary").click()
        reasons = [*(departure.why for departure in proof.departures), *proof.assumptions.values()]
        expect(shown.locator("li:visible")).to_contain_text([r.replace("`", "") for r in reasons])
    expect(line(page, "PyGen_GetCode").locator(".proof")).to_have_count(0)


def test_a_function_that_changed_since_its_proof_is_not_called_proved(tmp_path, open_page):
    with patch.object(Record, "digest", return_value="another"):
        page = open_page(write_site(Sources(excerpt()), tmp_path))
    expect(line(page, "gen_close").locator(".proof")).to_have_text(
        "Python Not proved equal to the C."
    )


def test_a_runtime_name_has_a_card_that_the_search_and_its_callers_lead_to(site, open_page):
    page = open_page(site)
    for query, name in ("objects.take_ownership", "TakeOwnership"), ("FrameSetPrevious",) * 2:
        search_for(page, query)
        expect_fragment(page, f"#{name}")
        card = line(page, name)
        expect(card.locator(".contract").first).to_be_in_viewport()
        expect(card.locator(".contract").first).to_contain_text(name)
    expect(card.locator(".python code")).to_contain_text("previous: Frame")
    expect(card.locator(".copy .go code")).to_contain_text("Previous *Frame")
    expect(line(page, "TakeOwnership")).to_contain_text("takeOwnership(")
    for name in mirror_of(437), go_of(437):
        expect(line(page, name).locator("code a").first).to_have_attribute("href", "#ErrSetString")


def test_source_text_stays_text(site, open_page):
    page = open_page(site)
    assert line(page, "genobject.c:389").locator("code").text_content() == HOSTILE
    assert page.locator("main img, #reader script").count() == 0


def test_without_the_c_any_line_still_opens_at_its_place(tmp_path, open_page):
    path = write_site(Sources(excerpt()), tmp_path)
    page = open_page(path, "#genobject.c:391")
    expect(page.locator(".notice")).to_contain_text("genmirror xref fetch")
    expect(line(page, "genobject.c:391").locator(".permalink")).to_have_attribute(
        "href", f"{queries.PERMALINK}#L391"
    )
    assert page.locator(".line.c code").count() == 0
    expect_marked(page, "selected", together(391))
    check_headings(page)
    page.keyboard.press("1")  # A phone starts like this, without the C's column.
    check_headings(page)
    page.keyboard.press("1")

    for fragment, shown in {
        387: "genobject.c:391",
        2231: "genobject.c:2230",
        53: "PyGen_GetCode",
    }.items():
        page.goto("about:blank")
        expect(line(open_page(path, f"#genobject.c:{fragment}"), shown)).to_be_in_viewport()


def test_a_port_has_a_column_and_files_that_the_checkout_lacks_are_named(tmp_path, open_page):
    port = ports.write_port(tmp_path)
    page = open_page(write(tmp_path, excerpt(), "--port", str(port), lacking=[CEVAL]), "#gen_close")
    expect(page.locator(".notice")).to_contain_text(f"without the C of {CEVAL},")
    shown = [column.heading for column in Column if column is not Column.GO]
    expect(page.locator("#columns [aria-pressed=true]")).to_have_text(shown)

    theirs = page.locator(".line.port", has_text="C:391")
    assert theirs.bounding_box()["y"] == top(page, "genobject.c:391")
    theirs.hover()
    expect(line(page, "genobject.c:391")).to_contain_class("lit")
    assert page.locator("#reader script").count() == 0

    search_for(page, "close.go:17")
    expect(page.locator(".line.port.selected")).to_contain_text("copyOfShut")
    expect(page.locator(".line.port.selected")).to_be_in_viewport()
    page.reload()
    expect(page.locator(".line.port.selected")).to_be_in_viewport()
