"""The page that `genmirror trace --format html` writes."""

import linecache
import os
import re
import subprocess
import sys
from contextlib import chdir
from unittest.mock import patch

import pytest
from playwright.sync_api import expect

from genmirror.main import main
from internal.cpython.index import GENOBJECT, load_index, permalink
from internal.mirror import load_mirror
from internal.trace.listings import Machinery, locate
from tests.slow.browser.checks import PHONE, check_legible, expect_fragment, fits_the_window
from tests.tools.trace.support import ROOT, save
from tests.tools.xref import placeholder

pytestmark = pytest.mark.browser

HOSTILE = "</script><img src=x onerror=alert(1)><!--&lt;"
# As pressing Forward until the headline matches, without drawing each step on the way.
FORWARD_TO = """wanted => {
    const matches = at => trace.steps[at].headline.includes(wanted);
    goTo([current, ...stops[unit].filter(at => at > current)].find(matches) ?? current);
    return byId("headline").textContent;
}"""
SHOWS_ITS_END = """node => {
    const text = document.createTreeWalker(node, NodeFilter.SHOW_TEXT).nextNode();
    const last = new Range();
    last.setStart(text, text.length - 1);
    last.setEnd(text, text.length);
    const [box, end] = [node, last].map(part => part.getBoundingClientRect());
    return box.left <= end.left && end.right <= box.right + 1;
}"""
LINE_STARTS = """node => {
    const code = new Range();
    code.setStartBefore(node.querySelector("span"));
    code.setEndBefore(node.querySelector(".waiter"));
    const lines = Map.groupBy(code.getClientRects(), box => box.top).values();
    return [...lines].map(boxes => Math.min(...boxes.map(box => box.left)));
}"""
OPCODES_LIT = """() => {
    const text = selector => document.querySelector(selector)?.textContent ?? "";
    const [forward, found] = [document.querySelector("#forward"), []];
    for (; forward.ariaDisabled !== "true"; forward.click()) {
        const opname = text("#headline").split(" ")[2];
        if (text("#event") === "opcode") found.push([opname, text("#bytecode .lit")]);
    }
    return found;
}"""
WITH_ANOTHER_INDEX = """
import pathlib, sys
from genmirror.main import main
from internal.cpython import index
index.INDEX_PATH = pathlib.Path("index.json")
sys.exit(main(sys.argv[1:]))
"""


def write_page(directory, source, *options, name="program.py"):
    """The program has a process of its own. The page is written in this one, without the C."""
    program = save(directory, source, name)
    linecache.clearcache()  # It holds the last test's program, under the same name.
    with (
        chdir(directory),
        patch("internal.recorder.places.HOME", os.path.join(directory, "")),
        patch("internal.cpython.ctext.find_c_text", return_value={}),
    ):
        main(["trace", "--format", "html", "-o", "a päge.html", *options, program])
    return directory / "a päge.html"


def example(name):
    return (ROOT / "examples" / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def delegation(tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("viewer"), example("delegation.py"))


def forward_to(page, headline):
    assert headline in page.evaluate(FORWARD_TO, headline)


def text(page, selector):
    return page.locator(selector).text_content()


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def cards(page, pane):
    """The name and frame state of each card."""
    names, states = texts(page, f"{pane} .card b"), texts(page, f"{pane} .card .badge")
    return list(zip(names, states, strict=True))


def test_close_through_yield_from(delegation, open_page):
    page = open_page(delegation)
    forward_to(page, "outer#1.close() is called")
    assert "must first close inner#2" in text(page, "#note")
    assert "generator.close()" in text(page, "#source .lit")
    assert cards(page, "#stack") == []
    assert cards(page, "#parked") == [("outer#1", "SUSPENDED_YIELD_FROM"), ("inner#2", "SUSPENDED")]
    assert text(page, "#chains") == "outer#1 → inner#2"
    assert 'yield "first"' in text(page, "#source .row:has(.waiter:has-text('inner#2'))")

    forward_to(page, "passes the close on")
    assert text(page, "#c-calls") == "gen_close › gen_close_iter › gen_close"  # noqa: RUF001
    assert text(page, "#gopy-name") == "gopy: (*Generator).Close"
    assert text(page, "#output") == "first\n"

    forward_to(page, "prints: inner cleans up")
    assert texts(page, "#stack .operation") == ["outer#1.close()", "inner#2.close()"]
    assert cards(page, "#stack") == [("inner#2", "EXECUTING")]
    assert cards(page, "#parked") == [("outer#1", "EXECUTING")]
    assert text(page, "#stack .handled") == "GeneratorExit()"
    assert "CALL" in text(page, "#bytecode .lit")
    assert text(page, "#output") == "first\ninner cleans up\n"

    forward_to(page, "outer#1 returns")
    assert cards(page, "#parked") == [("outer#1", "CLEARED")]
    page.keyboard.press("Home")
    assert (texts(page, ".card"), text(page, "#output")) == ([], "")


def test_a_yield_keeps_its_frame_and_is_never_called_a_return(tmp_path, open_page):
    page = open_page(write_page(tmp_path, "def g(a):\n    [a, (yield 2)]\nx = g(1)\nlist(x)"))
    forward_to(page, "g#1 yields 2")
    assert "return" not in text(page, "#narration").lower()
    assert (text(page, "#parked .locals"), text(page, "#parked .values")) == ("a = 1", "1")
    forward_to(page, "joins the call stack")
    assert cards(page, "#parked") == []
    assert texts(page, "#stack .values .value") == ["1", "None"]


def test_the_diagram_marks_the_transition(delegation, open_page):
    page = open_page(delegation)
    for before, after in ("CREATED", "EXECUTING"), ("EXECUTING", "CLEARED"):
        forward_to(page, f"inner#2 goes from FRAME_{before} to FRAME_{after}")
        assert page.get_attribute(".edge.current", "data-edge") == f"FRAME_{before} FRAME_{after}"
        assert text(page, ".state.current text") == after
        page.keyboard.press("ArrowRight")
        assert page.locator(".edge.current").count() == 0


def test_keys_buttons_and_slider_agree(delegation, open_page):
    page = open_page(delegation)
    expect(page.locator("#back")).to_be_disabled()
    for _ in range(3):
        page.click("#forward")
    third = text(page, "#headline")
    page.click("#last")
    expect(page.locator("#forward")).to_be_disabled()
    assert "outer#1 is freed" in text(page, "#headline")
    page.fill("#slider", "4")
    page.keyboard.press("ArrowLeft")
    assert text(page, "#headline") == third
    assert page.input_value("#slider") == "3"
    assert re.fullmatch(r"Step \d+ of \d+", text(page, "#position"))
    page.click("#back")
    page.click("#first")
    assert text(page, "#event") == "start"


def test_each_step_size_stops_at_its_own_steps(delegation, open_page):
    page = open_page(delegation)
    for key, event in ("1", "start"), ("2", "opcode"), ("3", "c_line"):
        forward_to(page, "The call makes outer#1")
        page.keyboard.press(key)
        page.keyboard.press("ArrowLeft")
        assert text(page, "#event") == event
    page.keyboard.press("1")
    page.keyboard.press("ArrowRight")
    assert text(page, "#event") == "create"


def test_a_level_that_was_not_traced_cannot_be_chosen(tmp_path, open_page):
    path = write_page(tmp_path, example("delegation.py"), "--level", "events")
    page = open_page(path, "#step=3&by=lines")
    page.keyboard.press("2")
    expect(page.locator("#by-opcodes")).to_be_disabled()
    expect(page.locator("#by-events")).to_have_attribute("aria-pressed", "true")


def test_the_address_links_to_a_step(delegation, open_page):
    page = open_page(delegation)
    forward_to(page, "outer#1.close() is called")
    page.click("#by-lines")
    page.keyboard.press("ArrowRight")
    headline, step = text(page, "#headline"), page.input_value("#slider")
    expect_fragment(page, f"#step={step}&by=lines")
    page.reload()
    assert text(page, "#headline") == headline == "gen_close reaches genobject.c:391"
    for fragment, event in ("#step=99999", "free"), ("#step=nonsense&by=x", "start"):
        expect(open_page(delegation, fragment).locator("#event")).to_have_text(event)


def test_without_the_c_its_pane_has_permalinks(delegation, open_page):
    page = open_page(delegation, "#step=0&by=lines")
    forward_to(page, "gen_send_ex2 reaches")
    line = int(text(page, "#headline").rpartition(":")[2])
    assert page.get_attribute("#c .lit a", "href") == permalink(GENOBJECT, line)
    assert page.get_attribute("#c-name", "href") == permalink(GENOBJECT, line)
    assert f"# C:{line}" in text(page, "#mirror .lit")
    assert "genmirror xref fetch" in text(page, "#no-c")


def test_with_the_c_its_line_is_lit_and_in_view(tmp_path, open_page):
    with placeholder.pinned(tmp_path, lambda number: f"c_line_{number}(); // {HOSTILE}") as c:
        command = [sys.executable, "-c", WITH_ANOTHER_INDEX, "trace", "--format", "html"]
        command += ["--cpython", c, "-o", "page.html", ROOT / "examples/delegation.py"]
        subprocess.run(command, cwd=tmp_path, check=True)
    page = open_page(tmp_path / "page.html")
    forward_to(page, "outer#1 is marked")
    page.keyboard.press("3")
    forward_to(page, "gen_close reaches genobject.c:405")
    assert text(page, "#c .lit .text") == f"c_line_405(); // {HOSTILE}"
    assert "# C:405" in text(page, "#mirror .lit")
    for pane in "#source", "#c", "#mirror":
        expect(page.locator(f"{pane} .lit")).to_be_in_viewport(ratio=0.9)
    assert page.locator("#no-c").count() == 0


@pytest.fixture(scope="module")
def tasks(tmp_path_factory):
    return write_page(tmp_path_factory.mktemp("tasks"), example("task_group.py"))


def test_marks_lead_through_task_starts_cancellations_and_exceptions(tasks, open_page):
    page = open_page(tasks)
    expect(page.locator("#previous-mark")).to_be_disabled()
    expect(page.locator("#lanes .mark.task")).to_have_count(5)
    page.keyboard.press("n")
    assert text(page, "#headline") == "Task-1 (main#1) starts."
    page.get_by_role("button", name="task starts").click()
    expect(page.locator("#lanes .mark.task:visible")).to_have_count(0)
    page.click("#next-mark")
    assert text(page, "#headline") == "failing#5 ends with ValueError('no good')."
    page.keyboard.press("n")
    cancelled = "Task-4 (worker#4) is cancelled by a callback for the end of Task-5 (failing#5)."
    assert text(page, "#headline") == cancelled
    mark, cursor = (page.locator(s).first.bounding_box() for s in (".current .cancel", "#cursor"))
    assert mark["x"] < cursor["x"] < mark["x"] + mark["width"]
    page.keyboard.press("End")
    expect(page.locator("#next-mark")).to_be_disabled()
    page.keyboard.press("p")
    assert "CancelledError" in text(page, "#headline")
    page.locator("#lanes .mark.exception").click()
    assert "ValueError" in text(page, "#headline")


def test_an_ordinary_ending_has_no_mark(delegation, open_page):
    expect(open_page(delegation).locator("#marks")).to_be_hidden()


def test_it_is_legible_at_each_kind_of_step_and_fits_a_phone(tasks, open_page):
    page = open_page(tasks)
    for headline in "about to start", "prints: b step 1", "is cancelled", "worker#4 is freed":
        forward_to(page, headline)
        check_legible(page)
    page.set_viewport_size(PHONE)
    assert fits_the_window(page)


def test_the_notation_of_the_value_stack_is_explained(delegation, open_page):
    page = open_page(delegation)
    page.get_by_role("button", name="Notation").click()
    expect(page.locator("#notation")).to_contain_text("from the bottom to the top")
    expect(page.locator("#notation dt").first).to_have_text("NULL")
    check_legible(page)
    page.keyboard.press("Escape")
    expect(page.locator("#notation")).to_be_hidden()


def test_at_the_limit_the_program_is_still_running(tmp_path, open_page):
    source = "def g():\n    while True: n = 1; break\n    yield\nnext(g())"
    page = open_page(write_page(tmp_path, source, "--level", "opcodes", "--limit", "9"))
    page.keyboard.press("End")
    assert "limit of 9 steps" in text(page, "#headline")
    assert cards(page, "#stack") == [("g#1", "EXECUTING")]
    assert "while True" in text(page, "#source .lit")
    assert text(page, "#c-name")


def test_a_step_with_no_line_says_so_whichever_way_it_is_reached(tmp_path, open_page):
    save(tmp_path, "def far(): yield\ndef run(): print('last')", "library.py")
    source = "import atexit, library\natexit.register(print, 'at exit')\nlibrary.run()"
    page = open_page(write_page(tmp_path, source))
    forward_to(page, "prints: last")
    expect(page.locator("#no-line")).to_be_hidden()
    assert text(page, "#program-name") == "library.py"
    forward_to(page, "prints: at exit")
    expect(page.locator("#no-line")).to_be_visible()
    assert (text(page, "#program-name"), texts(page, "#source .lit")) == ("program.py", [])


def test_whatever_is_cut_from_a_stack_leaves_a_sign(tmp_path, open_page):
    source = """
        def chain(n): yield from chain(n - 1) if n else [print("`deep`")]
        def down(n): return down(n - 1) if n else print("bottom")
        down(18); down(19)
        x = chain(40); next(x); x.close()
    """
    page = open_page(write_page(tmp_path, source, "--level", "events"))
    for gaps in 0, 1:  # 20 frames, and then 21.
        page.keyboard.press("ArrowRight")
        assert (len(texts(page, ".ordinary")), len(texts(page, ".gap"))) == (20, gaps)
    forward_to(page, "prints: `deep`")
    assert texts(page, "#stack > :first-child") == ["Calls before these are not shown."]
    forward_to(page, "chain#41.close()")
    assert text(page, "#c-calls").startswith("…")


def test_backticks_in_a_value_are_kept(tmp_path, open_page):
    page = open_page(
        write_page(tmp_path, "x = (n for n in 'ab'); next(x); x.throw(OSError('`a`'))")
    )
    forward_to(page, "throw(")
    forward_to(page, "joins the call stack")
    assert text(page, "#note").startswith("OSError('`a`') is raised")
    page.keyboard.press("End")
    assert text(page, "#failure pre").startswith("Traceback")


def test_a_syntax_error_is_shown_whole(tmp_path, open_page):
    page = open_page(write_page(tmp_path, "def ("))
    expect(page.locator("#failure pre")).to_contain_text(re.compile(r"def \(\s+\^\s+SyntaxError"))
    page.keyboard.press("End")
    for pane in "#failure pre", "#output":
        assert page.locator(pane).evaluate("pane => pane.scrollHeight <= pane.clientHeight")
    check_legible(page)


def test_tasks_have_a_lane_each_and_a_click_goes_there(tasks, open_page):
    page = open_page(tasks)
    assert texts(page, ".lane bdi") == ["main#1", "worker#2", "worker#3", "worker#4", "failing#5"]
    track = page.locator(".lane svg").last
    box = track.locator(".FRAME_CREATED").bounding_box()
    page.mouse.click(box["x"] + box["width"] * 0.9, box["y"] + 2)
    assert ("failing#5", "CREATED") in cards(page, "#parked")
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_an_async_generator_is_driven_by_its_awaitables(tmp_path, open_page):
    page = open_page(write_page(tmp_path, example("async_shutdown.py"), "--level", "events"))
    forward_to(page, "ticks#2 is dropped unfinished")
    assert "hook, <method BaseEventLoop._asyncgen_finalizer_hook>" in text(page, "#note")
    forward_to(page, "An awaitable drives")
    assert texts(page, "#stack .operation") == ["throw GeneratorExit into ticks#2"]


def test_the_programs_text_stays_text(tmp_path, open_page):
    source = f"""
        def g(value):
            print(value)
            yield value, {HOSTILE!r}
        g.__qualname__ = {HOSTILE!r}
        print("\\ud800".encode(errors="replace"), list(g({HOSTILE!r})), [x for x in g(0)], "é")
        next(x for x in ["\\ud800"])
    """
    name = "<img src=x onerror=alert(1)>.py"
    page = open_page(write_page(tmp_path, source, name=name))
    forward_to(page, "prints")
    assert text(page, "h1") == text(page, "#program-name") == name
    for selector in "#source", "#bytecode", "#output", "#headline", "#stack .locals", "#lanes":
        assert HOSTILE in text(page, selector)
    forward_to(page, "<genexpr>#3 is freed")
    assert page.locator("img").count() == 0


@pytest.mark.parametrize(
    ("source", "options", "notice"),
    [
        ("list(n for n in range(99))", ["--limit", "50"], "stopped at the limit of 50 steps"),
        ("import os\nlist(os._exit(3) for _ in 'a')", [], "exit status 3"),
        ("def (", [], "raised SyntaxError('invalid syntax', ...), and"),
        ("list(1 / n for n in range(9, -1, -1))", ["--limit", "5"], "raised ZeroDivisionError("),
        (
            "raise SystemExit('no input')",
            [],
            "SystemExit('no input'), and ended with exit",
        ),
        ("import os\nos.kill(os.getpid(), 9)", [], "The program was killed by SIGKILL."),
        ("raise KeyboardInterrupt", [], "raised KeyboardInterrupt(), and was killed by SIGINT"),
    ],
)
def test_a_trace_that_was_cut_short_says_so(tmp_path, open_page, source, options, notice):
    page = open_page(write_page(tmp_path, source, *options))
    page.keyboard.press("End")
    expect(page.locator("main > .notice").last).to_contain_text(notice)


def test_only_draws_one_object_of_a_chain(tmp_path, open_page):
    page = open_page(write_page(tmp_path, example("delegation.py"), "--only", "outer"))
    forward_to(page, "outer#1.close() is called")
    assert text(page, "#chains") == "outer#1 → <generator inner#2>"
    forward_to(page, "is freed")
    assert texts(page, ".lane bdi") == ["outer#1"]


def test_a_long_trace_draws_only_what_is_near_the_step(tmp_path, open_page):
    source = "kept = [(print(n) for n in [n]) for n in range(1200)]\nfor g in kept: next(g)"
    page = open_page(write_page(tmp_path, source, "--level", "events"))
    page.fill("#slider", "8000")
    assert 0 < page.locator(".card").count() < 100
    assert page.locator(".card.current").count() == 1
    assert "earlier lines" in text(page, "#output")


def test_a_frame_in_another_thread_is_said_to_run_there(tmp_path, open_page):
    source = """
        import threading
        def g():
            thread = threading.Thread(target=lambda: list(print("other") for _ in "a"))
            thread.start(); thread.join()
            yield
        next(g())
    """
    page = open_page(write_page(tmp_path, source, "--level", "events"))
    forward_to(page, "prints: other")
    assert "in thread 1" in text(page, "#stack-thread")
    assert cards(page, "#parked") == [("g#1", "EXECUTING")]
    assert text(page, "#parked .remark") == "running in the main thread"


def test_with_only_the_call_stack_is_still_the_real_one(tmp_path, open_page):
    source = """
        def inner():
            yield
        def outer():
            yield from inner()
            print("delegated")
        def main():
            x = inner(); next(x); print("returned")
            list(outer())
        main()
    """
    page = open_page(write_page(tmp_path, source, "--only", "inner"))
    rows = "#stack .call > :first-child"
    forward_to(page, "prints: returned")
    assert texts(page, rows) == ["<module>", "main"]
    forward_to(page, "inner#3's frame joins")
    assert texts(page, rows)[2:] == ["next(outer#2)", "outer#2", "SEND None to inner#3"]
    forward_to(page, "prints: delegated")
    assert texts(page, rows) == ["<module>", "main", "next(outer#2)", "outer#2"]
    assert texts(page, "#stack .place") == ["program.py:9", "program.py:8", "program.py:5"]


def test_the_skip_link_keeps_the_step(delegation, open_page):
    page = open_page(delegation, "#step=41")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("main")).to_be_focused()
    page.reload()
    expect(page.locator("#position")).to_contain_text("Step 41 ")


def test_the_browsers_back_returns_to_the_start(delegation, open_page):
    page = open_page(delegation)
    page.evaluate("location.hash = 'step=41&by=lines'")
    expect(page.locator("#position")).to_contain_text("Step 41 of")
    page.go_back()
    expect(page.locator("#event")).to_have_text("start")


@pytest.mark.parametrize("key", "123")
def test_the_step_that_is_shown_is_the_one_in_the_address(delegation, open_page, key):
    page = open_page(delegation)
    page.keyboard.press(key)
    forward_to(page, "outer#1.close() is called")
    step = text(page, "#position").split()[1]
    expect(page).to_have_url(re.compile(f"#step={step}(&|$)"))


def test_a_card_leads_to_where_its_frame_waits(tmp_path, open_page):
    save(tmp_path, "\n" * 2 + "pass\n" * 80 + "def far():\n    yield 'here'", "library.py")
    source = "import library\nx = library.far(); next(x)\nprint('now')"
    page = open_page(write_page(tmp_path, source))
    forward_to(page, "prints: now")
    page.get_by_role("button", name="Program", exact=True).click()
    page.locator("#parked").get_by_role("button", name="library.py:82").press("Enter")
    expect(page.locator("#source .sought")).to_be_in_viewport()
    assert "yield 'here'" in text(page, "#source .sought")
    assert "RESUME" in text(page, "#bytecode .waiting")
    page.locator("#stack").get_by_role("button", name="program.py:3").click()
    assert "print('now')" in text(page, "#source .lit")


def test_long_text_keeps_its_end_and_its_box(tmp_path, open_page):
    name = "a_name_that_goes_on_" * 4
    source = f"def {name}():\n    yield [['wordy ' * 10] * 2] * 2\nx = {name}(); next(x)"
    page = open_page(write_page(tmp_path, source, name=f"{name}.py"))
    forward_to(page, "yields")
    for selector in ".lane span", ".waiter", "span:has(> #bytecode-name)", "#stack .place":
        assert page.locator(selector).first.evaluate(SHOWS_ITS_END), selector
    box, note = (page.locator(selector).bounding_box() for selector in ("#narration", "#note"))
    assert note["y"] + note["height"] <= box["y"] + box["height"]
    assert page.evaluate("document.documentElement.scrollHeight <= innerHeight")


def test_a_wrapped_line_continues_under_its_own_start(tmp_path, open_page):
    page = open_page(write_page(tmp_path, f"def g():\n    yield {'1 + ' * 40}1\nnext(g())"))
    forward_to(page, "yields")
    starts = page.locator("#source .lit .text").evaluate(LINE_STARTS)
    assert len(starts) > 2
    assert max(starts) - min(starts) < 1


def test_every_opcode_lights_its_instruction(delegation, open_page):
    page = open_page(delegation, "#step=0&by=opcodes")
    lit = page.evaluate(OPCODES_LIT)
    assert "RETURN_GENERATOR" in [opname for opname, _ in lit]
    assert [opname for opname, row in lit if opname not in row] == []


def test_the_buttons_keep_the_focus_at_either_end(delegation, open_page):
    page = open_page(delegation)
    for button in "#last", "#forward", "#first", "#back":
        page.focus(button)
        page.keyboard.press("Enter")
        expect(page.locator(button)).to_be_disabled()
        expect(page.locator(button)).to_be_focused()


def test_the_reader_chooses_the_panes(delegation, open_page):
    page = open_page(delegation)
    forward_to(page, "outer#1.close() is called")
    before = page.locator("#mirror").bounding_box()
    for pane in "C", "Frames":
        page.locator("#chooser").get_by_role("button", name=pane, exact=True).click()
    page.reload()
    for hidden in "#c", "#stack":
        expect(page.locator(hidden)).to_be_hidden()
    after = page.locator("#mirror").bounding_box()
    assert after["width"] > before["width"] and after["height"] > 1.5 * before["height"]


def test_the_go_is_beside_the_mirror(delegation, open_page):
    page = open_page(delegation, "#step=0&by=lines")
    forward_to(page, "gen_close reaches genobject.c:404")
    assert text(page, "#go-name") == "GeneratorClose"
    assert (
        text(page, "#go .lit .text").split() == "gen.FrameState = FrameExecuting // C:404".split()
    )
    expect(page.locator("#go .lit")).to_be_in_viewport()


def test_every_statement_is_in_view_in_each_language():
    c_text = {name: ["c();"] * file.line_count for name, file in load_index().files.items()}
    machinery = Machinery(c_text)
    for function in load_mirror().functions:
        for anchor in locate(function.path, function.line)[1], *function.anchors:
            for language in "c", "mirror", "go":
                pane = machinery.at((function, anchor))[language]
                shown = [f'data-number="{line}"' in pane["html"] for line in pane["lines"]]
                assert shown and all(shown), (language, function.name, anchor.line)


SHARING = """
    def share(results):
        yield
        results += range(3)
        print("filled")
        yield
    results = []
    kept = [share(results) for _ in range({count})]
    for x in kept: next(x)
    next(x)
"""


def test_a_waiting_frame_shows_a_shared_value_as_it_is_now(tmp_path, open_page):
    page = open_page(write_page(tmp_path, SHARING.format(count=2)))
    forward_to(page, "prints: filled")
    assert texts(page, ".card .locals") == ["results = [0, 1, 2]"] * 2


def test_of_many_waiting_frames_each_is_current_or_says_that_it_may_not_be(tmp_path, open_page):
    page = open_page(write_page(tmp_path, SHARING.format(count=20), "--level", "events"))
    forward_to(page, "prints: filled")
    assert texts(page, ".card:not(:has(.remark)) .locals") == ["results = [0, 1, 2]"] * 16
    assert texts(page, ".remark") == ["shared values may have changed since it last ran"] * 4
