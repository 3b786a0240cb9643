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
CATCHING = ("gen-catches-", "gen-over_catches-", "gen-swallows-")
NO_ASYNC = {r"async def": "async fed"}
STUB = "def stub(*arguments): raise NotImplementedError"
PANICS = """
import os, sys
def stub(*arguments):
    sys.stdout.flush()
    os.write(2, b"panic: TODO")
    os._exit(2)
"""


class TestUnmetNeeds:
    def test_a_need_that_is_met_is_not_blamed(self, causes, tmp_path):
        just_wrong = port(tmp_path, {"*dropped*": "echo wrong"})
        assert {c["unmet"] for c in causes(just_wrong, "gen-finally-dropped", BARE)} == {None}

    def test_a_probe_that_could_not_run_accuses_nothing(self, causes, tmp_path):
        found = causes(rewriting(tmp_path, NO_ASYNC), "agen-async_for", "coro-async_with")
        assert [cause["unmet"] for cause in found] == ["syntax:async-def"]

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
    def test_each_is_blamed_and_not_the_helper_that_they_share(self, causes, tmp_path):
        stubbed = rewriting(tmp_path, {r"lambda: g\.(throw|close)": "lambda: stub"}, STUB)
        found = [(c["c_symbol"], c["stub"]) for c in causes(stubbed, *CATCHING)]
        raises = "raises NotImplementedError()"
        assert found == [("gen_throw", raises), ("gen_close", raises)]

    def test_one_that_kills_the_process_is_found_too(self, conform, tmp_path):
        stubbed = rewriting(tmp_path, {r"lambda: g\.throw": "lambda: stub"}, PANICS)
        report = conform("--against", stubbed, "--name", BARE).stdout
        assert report.startswith("Fix first: gen_throw, which is missing or a stub\n")
        assert "Whatever it is asked, `throw` ends in panic: TODO" in report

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

    @pytest.mark.parametrize("how", [">&2; exit 1", ""])
    def test_a_syntax_error_is_never_blamed_on_the_c(self, causes, tmp_path, how):
        refuses = port(tmp_path, {"agen-*": f"echo 'SyntaxError: nested' {how}"})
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


@pytest.mark.usefixtures("without_probes")
def test_a_failure_in_one_place_of_the_grammar_is_put_down_to_the_compiler(conform, tmp_path):
    wrong = port(tmp_path, {"*-dict_key_and_value|*-class_body": "echo wrong"})
    filters = ["--name", "gen-yield-d", "--name", "gen-refused-yield-class_body"]
    report = conform("--against", wrong, *filters).stdout
    assert report.startswith("Fix first: the compiler\nThat would unlock up to 2 scenarios.")
    assert "genobject.c" not in report


@pytest.mark.usefixtures("without_probes")
def test_a_failures_lines_include_a_cause_that_it_passed_only_earlier(conform, tmp_path):
    late = port(tmp_path, {"*-close": "py | sed '$s/StopIteration/KeyError/'"})
    filters = ["--against", late, "--name", BARE, "--name", "gen-finally-suspended"]
    report = json.loads(conform(*filters, "--format", "json").stdout)
    (cause,) = report["implementations"][0]["causes"]
    listed = [[p["c_symbol"] for p in s["passed"]] for s in report["scenarios"] if "passed" in s]
    assert cause["c_symbol"] == "gen_close"
    assert [symbols[:2] for symbols in listed] == [["gen_close", "gen_send"]] * 2
    text = conform(*filters).stdout
    assert text.count("C lines of the likely cause, passed earlier, and at that step:") == 2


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
