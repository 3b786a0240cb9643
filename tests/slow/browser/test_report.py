"""The page that `genmirror conform --format html` writes."""

import json
import re
import shlex
from itertools import pairwise

import pytest
from playwright.sync_api import expect

from internal.scenarios.catalog import all_scenarios
from tests.slow.browser.checks import PHONE, check_legible, expect_fragment, fits_the_window
from tests.tools.conform.ports import CPYTHON, dropping_close_value, genmirror, go_tree, port

pytestmark = pytest.mark.browser

CLOSE = "gen-returns-suspended-close"
NEXT = "gen-returns-suspended-next"
REGRESSED = "gen-returns-suspended-throw_stop"
ASYNC_NEXT = "agen-returns-suspended-next"
MARKUP = '</script></template></pre><img src=x onerror="alert(1)">'
LONG = "/a/very/long/path" * 12


def write_report(folder, *arguments):
    ran = genmirror("conform", *arguments, "--format", "html", "-o", folder / "report.html")
    assert ran.returncode < 2, ran.stderr
    return folder / "report.html"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """On a port with its Go, on CPython, and on a noisy one with a long command."""
    folder = tmp_path_factory.mktemp("report")
    said = shlex.quote(MARKUP)
    noisy = port(folder, {f"*{NEXT}": f"echo {said}; echo {said} >&2; exit 2"})
    commands = [dropping_close_value(folder), CPYTHON, f"env X={said} Y={LONG} {noisy}"]
    against = [word for command in commands for word in ("--against", command)]
    filters = ["--name", "gen-returns-s*", "--name", ASYNC_NEXT]
    return write_report(folder, *against, *filters, "--port", go_tree(folder))


@pytest.fixture(scope="module")
def updated(tmp_path_factory):
    """A run that updates a baseline: its last scenario but one regressed, and six were fixed."""
    folder = tmp_path_factory.mktemp("updated")
    fixed = ["next", "send_none", "send_value", "throw_class", "throw_instance", "throw_exit"]
    entries = [{"name": f"gen-returns-suspended-{name}", "status": "fail"} for name in fixed]
    entries += [{"name": CLOSE, "status": "fail"}, {"name": REGRESSED, "status": "pass"}]
    (baseline := folder / "known.json").write_text(json.dumps({"version": 1, "scenarios": entries}))
    against = port(folder, {"*-close|*-throw_stop|*-copy": "echo wrong"})
    filters = ["--name", "gen-returns-s*", "--name", "gen-plain-suspended-copy"]
    options = ["--baseline", baseline, "--update-baseline"]
    return write_report(folder, "--against", against, *filters, *options)


def expect_listed(page, names):
    expect(page.locator(".scenario:visible > tr:first-child > th")).to_have_text(names)


def choose(page, name, value):
    page.locator(f"select[name={name}]").select_option(value)


def test_each_implementation_has_totals_and_a_column(open_page, report):
    page = open_page(report)
    expect(page.locator(".totals > :first-child")).to_have_text(["8 pass", "9 pass", "7 pass"])
    expect(page.locator(f"#{CLOSE} .badge")).to_have_text(["fail", "pass", "pass"])
    expect(page.locator(f"#{NEXT} .badge")).to_have_text(["pass", "pass", "crash"])


def test_unsupported_scenarios_are_listed_by_reason_and_are_no_difference(open_page, tmp_path):
    reason = f"No {MARKUP}"
    refuses = f"echo {shlex.quote(f'unsupported: {reason}')} >&2; exit 2"
    against = port(tmp_path, {"*-close": refuses, "*-next": "echo wrong"})
    page = open_page(write_report(tmp_path, "--against", against, "--name", "gen-returns-s*"))
    expect(page.locator(".totals")).to_contain_text("1 unsupported")
    expect_listed(page, [NEXT])
    page.get_by_role("link", name=reason).click()
    expect_listed(page, [CLOSE])
    expect(page.locator(f"#{CLOSE}")).to_contain_text(f"unsupported {reason}")
    check_legible(page)


def test_it_opens_with_what_to_fix_first_and_where_in_the_ports_go(open_page, report):
    run = open_page(report).locator(".run").first
    expect(run.locator(".first")).to_contain_text(re.compile("Fix first: gen_close.*1 scenario"))
    expect(run.locator(".first")).to_be_in_viewport()
    expect(run.locator("dd").first).to_contain_text(re.compile(r"Shut .*src/shut\.go:6"))


def test_a_quote_is_numbered_labelled_and_has_its_gaps_marked(open_page, report):
    quote = open_page(report).locator(".quote").first
    expect(quote.locator("figcaption")).to_contain_text("from the mirror, objects/")
    expect(quote.locator(".remark").first).to_have_text("...")
    numbers = [text and int(text) for text in quote.locator(".number").all_inner_texts()]
    assert all(b == a + 1 for a, b in pairwise(numbers) if a and b)


def test_each_c_function_has_totals(open_page, report):
    row = open_page(report).locator("[data-symbol=gen_close]")
    expect(row.locator(".tally")).to_have_text(["1 differs 1 blamed", "all pass", "all pass"])
    link = row.get_by_role("link", name="gen_close", exact=True)
    expect(link).to_have_attribute("href", re.compile("v3.14.7/Objects/genobject.c#L387$"))


def test_differences_only(open_page, report):
    page = open_page(report)
    expect_listed(page, [NEXT, CLOSE, ASYNC_NEXT])
    expect(page.locator("[data-symbol=gen_throw]")).to_be_hidden()
    page.get_by_label("Differences only").uncheck()
    expect(page.locator("#shown")).to_have_text("9 of 9")
    expect(page.locator("[data-symbol=gen_throw]")).to_be_visible()


def test_search_takes_names_tags_statuses_and_functions(open_page, report):
    page = open_page(report)
    searches = {
        "gen": [NEXT, CLOSE],
        "agen": [ASYNC_NEXT],
        "ended-CLO": [CLOSE],
        "crash": [NEXT, ASYNC_NEXT],
        "protocol gen_iternext": [NEXT],
        "GeneratorClose": [CLOSE],
        "asend_n": [ASYNC_NEXT],
        "Shut": [CLOSE],
        "nothing": [],
    }
    for words, found in searches.items():
        page.get_by_role("searchbox").fill(words)
        expect_listed(page, found)
    expect(page.get_by_text("No scenario matches")).to_be_visible()


def test_search_finds_every_tag_and_not_only_those_shown(open_page, report):
    page = open_page(report, "#?differences=0")
    names = page.evaluate("scenarios.map(({ row }) => row.id)")
    tags = {s.name: s.tags for s in all_scenarios() if s.name in names}
    every_tag = sorted({tag for own in tags.values() for tag in own})
    assert set(every_tag) - set(re.split(r",? +", " ".join(page.locator("td").all_inner_texts())))
    expect(page.locator("[name=tag] option")).to_have_text(["any", *every_tag])
    for tag in every_tag:
        page.get_by_role("searchbox").fill(tag)
        expect_listed(page, [name for name in names if tag in tags[name]])


def test_search_finds_the_pages_own_labels(open_page, updated):
    page = open_page(updated)
    searches = {
        "New  failure": [REGRESSED],
        "gen new failure protocol": [REGRESSED],
        "was pass": [REGRESSED],
        "known": [CLOSE],
        "new": [REGRESSED, "gen-plain-suspended-copy"],
        "new scenario": ["gen-plain-suspended-copy"],
    }
    for words, found in searches.items():
        page.get_by_role("searchbox").fill(words)
        expect_listed(page, found)
    cause = page.locator("[name=cause] optgroup option").first.inner_text()
    page.get_by_role("searchbox").fill(cause)
    expect(page.locator(".scenario:visible").first).to_be_visible()
    check_legible(open_page(updated, "#?differences=0"))


def test_a_search_says_when_only_scenarios_that_pass_match(open_page, report):
    page = open_page(report, "#?search=send_none")
    expect(page.locator("#passing")).to_be_visible()
    expect(page.locator("#none")).to_be_hidden()


@pytest.mark.parametrize(
    ("filters", "found"),
    [
        ({"tag": "agen"}, [ASYNC_NEXT]),
        ({"function": "gen_close"}, [CLOSE]),
        ({"status": "crash"}, [NEXT, ASYNC_NEXT]),
        ({"against": "1"}, [CLOSE]),
        ({"tag": "agen", "status": "pass", "against": "2"}, [ASYNC_NEXT]),
        ({"cause": "1.1"}, [CLOSE]),
    ],
)
def test_each_filter_narrows_the_table_and_is_kept_in_the_address(
    open_page, report, filters, found
):
    page = open_page(report)
    for name, value in filters.items():
        choose(page, name, value)
    expect_listed(page, found)
    expect_fragment(page, "#?" + "&".join(f"{name}={value}" for name, value in filters.items()))
    page.get_by_role("link", name="C functions").click()
    page.reload()
    expect_listed(page, found)
    page.get_by_role("button", name="Clear").click()
    expect_listed(page, [NEXT, CLOSE, ASYNC_NEXT])
    expect_fragment(page, "")


def test_a_filter_that_this_report_does_not_have_is_ignored(open_page, report):
    page = open_page(report, '#gone?tag=gone&cause="]&against=9')
    expect_listed(page, [NEXT, CLOSE, ASYNC_NEXT])


def test_a_cause_a_function_and_a_total_each_list_their_scenarios(open_page, report):
    page = open_page(report)
    page.get_by_role("link", name="List it").first.click()
    expect_listed(page, [CLOSE])
    page.locator("[data-symbol=gen_iternext] .number a").click()
    expect_listed(page, [NEXT])
    page.get_by_role("link", name="2 crash").click()
    expect_listed(page, [NEXT, ASYNC_NEXT])
    page.go_back()
    expect_listed(page, [NEXT])


def test_the_keyboard_opens_a_failure_with_its_program_and_diff(open_page, report):
    row = open_page(report).locator(f"#{CLOSE}")
    row.get_by_role("button").press("Enter")
    expect(row.locator(".program")).to_contain_text("return 7")
    expect(row.locator(".expected")).to_have_text("- g.close() -> 7")
    expect(row.locator(".actual")).to_have_text("+ g.close() -> None")
    expect(row.locator(".places")).to_contain_text("449-450")
    expect(row.locator(".reproduce")).to_contain_text(f"--show {CLOSE}")
    row.get_by_role("button").press("Enter")
    expect(row.locator(".program")).to_have_count(0)


def test_the_address_names_the_failure_that_was_last_opened(open_page, report):
    page = open_page(report, f"#{NEXT}")
    page.get_by_role("button", name=CLOSE).click()
    expect_fragment(page, f"#{CLOSE}")
    choose(page, "tag", "gen")
    expect_fragment(page, f"#{CLOSE}?tag=gen")
    page.reload()
    expect(page.locator(f"#{CLOSE} .program")).to_be_in_viewport()
    page.get_by_role("button", name=CLOSE).click()
    expect_fragment(page, "#?tag=gen")
    page.get_by_role("button", name=NEXT).click()
    choose(page, "tag", "agen")
    expect_fragment(page, "#?tag=agen")


def test_a_link_opens_its_scenario_even_past_a_filter(open_page, report):
    page = open_page(report, f"#{NEXT}?tag=agen")
    expect(page.locator(f"#{NEXT} .program")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("nothing")
    page.locator(".cause").get_by_role("link", name=CLOSE).click()
    expect(page.locator(f"#{CLOSE} .program")).to_be_in_viewport()
    passing = "gen-returns-suspended-send_none"
    expect(open_page(report, f"#{passing}").locator(f"#{passing}")).to_be_in_viewport()


@pytest.mark.parametrize("width", [1366, 600])
def test_the_headings_stay_in_view_and_never_cover_a_linked_row(page, open_page, report, width):
    page.set_viewport_size({"width": width, "height": 500})
    open_page(report, f"#{CLOSE}")
    page.wait_for_function(
        """name => {
            const box = (selector) => document.querySelector(selector).getBoundingClientRect();
            const [masthead, row] = [box(".masthead"), box(`#${name}`)];
            const heading = box("#scenarios > table > thead th");
            const isStuck = Math.abs(heading.top - masthead.bottom) < 4;
            return isStuck && heading.bottom <= row.top && row.top < heading.bottom + 9;
        }""",
        arg=CLOSE,
    )


def test_a_regression_comes_first_and_rows_are_marked(open_page, updated):
    page = open_page(updated)
    summary = "7 changes since the baseline: 1 new failure and 6 fixed; they are now recorded."
    expect(page.locator(".changes p").first).to_have_text(summary)
    expect(page.locator(".changes a").first).to_have_text(REGRESSED)
    marks = ["new failure", *["fixed"] * 6, "new scenario", "known"]
    expect(page.locator(".scenario:visible .mark")).to_have_text(marks)
    choose(page, "change", "regression")
    expect_listed(page, [REGRESSED])
    expect_fragment(page, "#?change=regression")
    page.get_by_role("link", name="List the changes").click()
    expect(page.locator(".scenario:visible")).to_have_count(7)


def test_a_ports_output_and_command_stay_text(open_page, report):
    page = open_page(report, f"#{NEXT}")
    expect(page.locator(f"#{NEXT} .actual")).to_have_text(f"+ {MARKUP}")
    expect(page.locator(f"#{NEXT} .stderr")).to_have_text(MARKUP)
    expect(page.locator(".run h2").last).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_it_is_readable_on_a_laptop_and_a_phone(open_page, report):
    page = open_page(report, f"#{CLOSE}")
    expect(page.locator(f"#{CLOSE} .program")).to_be_visible()
    assert fits_the_window(page)
    assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    check_legible(page)
    page.set_viewport_size(PHONE)
    assert fits_the_window(page)
    assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert page.locator(f"#{CLOSE} button").bounding_box()["height"] < 25  # It is on one line.
    results = f"#{CLOSE} > tr:first-child td:has(.badge)"
    lefts = [
        [round(cell.bounding_box()["x"]) for cell in page.locator(cells).all()]
        for cells in (results, "#scenarios > table > thead th:visible")
    ]
    assert lefts[0] == lefts[1]
