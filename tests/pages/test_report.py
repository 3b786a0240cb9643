"""The page that `genmirror conform --format html` writes."""

import shlex

import pytest
from playwright.sync_api import expect

from tests.conform.ports import CPYTHON, dropping_close_value, genmirror, port

pytestmark = pytest.mark.browser

CLOSE = "gen-returns-suspended-close"
NEXT = "gen-returns-suspended-next"
MARKUP = '</script></template></pre><img src=x onerror="alert(1)">'


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    said = shlex.quote(MARKUP)
    noisy = port(folder, {NEXT: f"echo {said}; echo {said} >&2; exit 2"})
    commands = [CPYTHON, dropping_close_value(folder), f"env X={said} {noisy}"]
    against = [word for command in commands for word in ("--against", command)]
    path = folder / "report.html"
    ran = genmirror("conform", *against, "--name", "gen-returns-s*", "--format", "html", "-o", path)
    assert ran.returncode == 1, ran.stderr
    return path


def listed(page):
    return [row.get_attribute("id") for row in page.locator(".scenario:visible").all()]


def test_each_implementation_has_totals_and_a_column(open_page, report):
    page = open_page(report)
    expect(page.locator(".totals .badge:first-child")).to_have_text(["8 pass", "7 pass", "7 pass"])
    expect(page.locator(f"#{CLOSE} .badge")).to_have_text(["pass", "fail", "pass"])
    expect(page.locator(f"#{NEXT} .badge")).to_have_text(["pass", "pass", "crash"])


def test_each_c_function_has_totals(open_page, report):
    row = open_page(report).locator("[data-symbol=gen_close]")
    expect(row.locator(".tally")).to_have_text(["all pass", "1 differs 1 blamed", "all pass"])
    expect(row).to_contain_text("(*Generator).Close")
    assert row.locator("a").get_attribute("href").endswith("v3.14.7/Objects/genobject.c#L387")


def test_differences_only(open_page, report):
    page = open_page(report)
    assert listed(page) == [NEXT, CLOSE]
    expect(page.locator("[data-symbol=gen_throw]")).to_be_hidden()
    page.get_by_label("Differences only").uncheck()
    assert len(listed(page)) == 8
    expect(page.locator("[data-symbol=gen_throw]")).to_be_visible()


def test_search_takes_names_tags_and_functions(open_page, report):
    page = open_page(report)
    for words, found in (("CLOSE", [CLOSE]), ("protocol gen_iternext", [NEXT]), ("agen", [])):
        page.get_by_role("searchbox").fill(words)
        assert listed(page) == found


def test_a_cause_or_a_function_lists_its_scenarios(open_page, report):
    page = open_page(report)
    page.locator(".run").nth(1).get_by_role("button", name="List it").click()
    assert listed(page) == [CLOSE]
    page.locator("[data-function=gen_iternext]").click()
    assert listed(page) == [NEXT]
    page.locator("#chosen").click()
    assert listed(page) == [NEXT, CLOSE]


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


def test_a_link_opens_its_scenario_even_past_a_filter(open_page, report):
    page = open_page(report, f"#{NEXT}")
    expect(page.locator(f"#{NEXT} .program")).to_be_in_viewport()
    page.get_by_role("searchbox").fill("nothing")
    page.locator(".cause").get_by_role("link", name=CLOSE).click()
    expect(page.locator(f"#{CLOSE} .program")).to_be_in_viewport()


def test_a_ports_output_and_command_stay_text(open_page, report):
    page = open_page(report, f"#{NEXT}")
    expect(page.locator(f"#{NEXT} .actual")).to_have_text(f"+ {MARKUP}")
    expect(page.locator(f"#{NEXT} .stderr")).to_have_text(MARKUP)
    expect(page.locator(".run h2").last).to_contain_text(MARKUP)
    expect(page.locator("img")).to_have_count(0)


def test_the_column_headings_stay_in_view(open_page, report):
    page = open_page(report, f"#{CLOSE}")
    page.get_by_label("Differences only").uncheck()
    page.locator(".scenario").last.evaluate("row => row.scrollIntoView()")
    expect(page.locator("#scenarios > table > thead .command").first).to_be_in_viewport(ratio=1)


def test_it_fits_a_laptop(open_page, report):
    page = open_page(report, f"#{CLOSE}")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert page.locator(".scroll").evaluate("box => box.scrollWidth <= box.clientWidth")
