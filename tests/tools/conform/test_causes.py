"""What a failure is put down to: an unmet need, a stub, an error, or some lines of the C."""

import json

import pytest

from internal.conform.diagnosis.places import Place
from internal.conform.diagnosis.stubs import ENTRY_POINTS
from internal.conform.report.quotes import numbered, quote
from internal.cpython.index import GENOBJECT
from internal.mirror import load_mirror
from tests.tools.conform.ports import port, rewriting

BARE = "gen-bare-suspended-"
NO_ASYNC = {r"async def": "async fed"}
NO_TYPE_NAME = {r"(type\(.*\))\.__name__": r"\1.no_name"}
STUB = "def stub(*arguments): raise NotImplementedError"
PANICS = """
import os, sys
def stub(*arguments):
    sys.stdout.flush()
    os.write(2, b"panic: TODO")
    os._exit(2)
"""


@pytest.fixture
def causes(conform):
    def run(against, *names):
        filters = [word for name in names for word in ("--name", name)]
        ran = conform("--against", against, *filters, "--format", "json")
        return json.loads(ran.stdout)["implementations"][0]["causes"]

    return run


class TestUnmetNeeds:
    @pytest.mark.parametrize(
        ("rules", "name", "title", "tag"),
        [
            (NO_ASYNC, "gen-over_coroutine", "no `async def`", "syntax:async-def"),
            (NO_TYPE_NAME, "gen-inspect_pre", "no `__name__` on types", "attribute:type.__name__"),
            ({"import warnings": "import gone"}, "warns-throw_t", "no warnings", "module:warnings"),
            ({r"\bsuper\b": "gone"}, "gen-super", "no `super()`", "builtin:super"),
            ({r"\bsorted\b": "gone"}, "gen-locals_is", "no `sorted`", "builtin:sorted"),
            ({"_getframe": "gone"}, "gen-stack_seen", "no `sys._get", "attribute:sys._getframe"),
            (
                {r"repr\((exc|\(1,\))\)": r"\g<0>.replace(',)', ')')"},
                "gen-return_value_stays_whole",
                "no `repr` of a tuple of one",
                "repr:one-item-tuple",
            ),
            ({r"del \w+": "pass"}, "gen-finally-dropped_s", "no reference counting", "refcount"),
            ({r"gc\.collect\(\)": "pass"}, "in_a_cycle", "no cycle collection", "collector"),
        ],
        ids=lambda value: value if ":" in value else "",
    )
    def test_it_is_not_blamed_on_the_c(self, conform, causes, tmp_path, rules, name, title, tag):
        lacks = rewriting(tmp_path, rules)
        (cause,) = causes(lacks, name, f"{BARE}next")
        assert (cause["unmet"], cause["c_symbol"], cause["suspects"]) == (tag, None, [])

        filters = ["--name", name, "--name", f"{BARE}next"]
        report = conform("--against", lacks, *filters).stdout
        assert report.startswith(f"Fix first: {title}") and f"--skip-tag {tag}\n" in report
        assert "genobject.c" not in report
        assert conform("--against", lacks, *filters, "--skip-tag", tag).returncode == 0

    def test_a_need_that_is_met_is_not_blamed(self, causes, tmp_path):
        just_wrong = port(tmp_path, {"*dropped*": "echo wrong"})
        assert {c["unmet"] for c in causes(just_wrong, "gen-finally-dropped", BARE)} == {None}

    def test_a_probe_that_could_not_run_accuses_nothing(self, causes, tmp_path):
        found = causes(rewriting(tmp_path, NO_ASYNC), "agen-async_for", "coro-async_with")
        assert [cause["unmet"] for cause in found] == ["syntax:async-def"]

    def test_it_unlocks_only_scenarios_that_lack_nothing_else(self, conform, tmp_path):
        lacks = rewriting(tmp_path, NO_ASYNC | NO_TYPE_NAME)
        ran = conform("--against", lacks, "--name", "coro-bare-sus", "--name", "coro-inspect_pre")
        expected = "That would unlock up to 8 scenarios, and 1 more once their other needs are met."
        assert ran.stdout.splitlines()[:2] == ["Fix first: no `async def`", expected]

    def test_the_harness_runs_without_names_of_types_or_reprs_of_tuples(self, causes, tmp_path):
        rules = {r"\.(__name__|args)\b": ".gone", r"\btype\(": "gone("}
        assert causes(rewriting(tmp_path, rules), BARE, "gen-catches-suspended") == []

    def test_an_implementation_with_no_generators_gets_one_line(self, conform, tmp_path):
        ran = conform("--against", rewriting(tmp_path, {"yield": "yield yield,,"}), "--name", BARE)
        (line,) = ran.stdout.splitlines()
        assert "8 crash" in line and "It has no generators" in line and "SyntaxError" in line
        assert ran.returncode == 1


@pytest.mark.usefixtures("without_probes")
class TestStubs:
    NAMES = ("gen-catches-", "gen-over_catches-", "gen-swallows-")

    def test_each_is_blamed_and_not_the_helper_that_they_share(self, causes, tmp_path):
        stubbed = rewriting(tmp_path, {r"lambda: g\.(throw|close)": "lambda: stub"}, STUB)
        found = [(c["c_symbol"], c["stub"]) for c in causes(stubbed, *self.NAMES)]
        raises = "raises NotImplementedError()"
        assert found == [("gen_throw", raises), ("gen_close", raises)]

    def test_one_that_does_nothing_takes_the_failures_that_follow_it(self, causes, tmp_path):
        silent = rewriting(tmp_path, {r"lambda: g\.close\(\)": "lambda: None"})
        (cause,) = causes(silent, *self.NAMES, "gen-returns-suspended", "gen-raises-suspended")
        assert (cause["c_symbol"], cause["stub"]) == ("gen_close", "-> None")
        assert "gen-catches-suspended-close" in cause["failing"]

    def test_one_that_kills_the_process_is_found_too(self, conform, tmp_path):
        stubbed = rewriting(tmp_path, {r"lambda: g\.throw": "lambda: stub"}, PANICS)
        report = conform("--against", stubbed, "--name", BARE).stdout
        assert report.startswith("Fix first: gen_throw, which is missing or a stub\n")
        assert "Whatever it is asked, `throw` ends in panic: TODO" in report

    def test_a_stubbed_awaitable_is_not_blamed_on_what_makes_it(self, causes, tmp_path):
        preamble = f"{STUB}\nsend = lambda a, v: stub() if 'athrow' in repr(a) else a.send(v)"
        stubbed = rewriting(
            tmp_path, {r"(?<![(\w])(?<!')(a|awaitable)\.send\(": r"send(\1, "}, preamble
        )
        found = causes(
            stubbed, "agen-bare-suspended", "cleans_up-athrow_new", "cleans_up-aclose_new"
        )
        assert [cause["c_symbol"] for cause in found] == ["async_gen_athrow_send"]

    def test_a_function_that_is_only_wrong_is_no_stub(self, causes, tmp_path):
        drops = rewriting(tmp_path, {r"lambda: (g\.close\(\))": r"lambda: \1 and None"})
        (cause,) = causes(drops, "gen-*close*", "gen-returns-")
        assert (cause["c_symbol"], cause["stub"]) == ("gen_close", None)

    def test_every_entry_point_is_in_the_mirror(self):
        symbols = {symbol for behind in ENTRY_POINTS.values() for symbol in behind.split()}
        assert symbols <= {function.c_symbol for function in load_mirror().functions}


@pytest.mark.usefixtures("without_probes")
class TestErrors:
    def test_scattered_failures_with_one_error_are_one_cause(self, causes, tmp_path):
        dies = 'echo "Error: no opcode 99 in $script" >&2; exit 1'
        scattered = port(tmp_path, {"*bare*-next|*catches*-close|*returns*-throw_class": dies})
        (cause,) = causes(scattered, BARE, "gen-catches-suspended", "gen-returns-suspended")
        assert (cause["c_symbol"], len(cause["failing"])) == (None, 3)
        assert cause["error"] == cause["title"] == "Error: no opcode 99 in SCRIPT"

    def test_a_syntax_error_is_never_blamed_on_the_c(self, causes, tmp_path):
        refuses = port(tmp_path, {"agen-*": "echo 'SyntaxError: nested' >&2; exit 1"})
        (cause,) = causes(refuses, "*gen-bare-suspended-*")
        assert (cause["c_symbol"], cause["error"]) == (None, "SyntaxError: nested")

    def test_an_error_that_one_line_accounts_for_goes_to_that_line(self, causes, tmp_path):
        reworded = port(tmp_path, {"*": "py | sed 's/generator ignored/it ignored/'"})
        (cause,) = causes(reworded, "gen-swallows-suspended", "gen-close_again", BARE)
        assert cause["c_symbol"] == "gen_close"
        assert cause["error"] == "RuntimeError('it ignored GeneratorExit')"


@pytest.mark.usefixtures("without_probes")
def test_a_line_that_nearly_every_scenario_passes_is_not_blamed(conform, tmp_path):
    scattered = port(tmp_path, {"*bare*-next|*catches*-close|*returns*-throw_class": "echo wrong"})
    filters = ["--name", BARE, "--name", "gen-catches-suspended", "--name", "gen-returns-suspended"]
    report = conform("--against", scattered, *filters).stdout
    assert "Fix first" not in report and "of them have the tag `protocol`" in report


class TestQuotes:
    def test_lines_are_numbered_and_gaps_and_cuts_are_marked(self):
        rows = numbered({n: f"    {' ' * (n == 2)}line {n}" for n in (1, 2, *range(5, 16))})
        assert [(row.number, row.text) for row in rows[:4]] == [
            (1, "line 1"),
            (2, " line 2"),
            (None, "..."),
            (5, "line 5"),
        ]
        assert (rows[-2].number, rows[-1].text) == (12, "... and 3 more lines")

    def test_only_the_mirrors_lines_are_labelled(self):
        place = Place(GENOBJECT, "gen_close", (391, 396))
        from_c = quote(place, {GENOBJECT: tuple(f"c {n}" for n in range(1, 400))})
        assert from_c.caption is None
        assert [row.text for row in from_c.rows] == ["c 391", "...", "c 396"]
        ours = quote(place, {})
        source = load_mirror().sources[place.mirror.path].lines
        assert ours.caption == f"from the mirror, {place.mirror.path}"
        assert ours.rows[0].text == source[ours.rows[0].number - 1].strip()
        assert "# C:391" in ours.rows[0].text
