"""`genmirror conform`, as a user runs it, on a few scenarios at a time."""

import json
import os
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import pytest

from internal.conform import selection
from tests.tools.conform.ports import (
    CPYTHON,
    GENMIRROR,
    dropping_close_value,
    entries,
    genmirror,
    go_tree,
    port,
    rewriting,
)

pytestmark = pytest.mark.usefixtures("without_probes")

BARE = "gen-bare-suspended-"
RETURNS = "gen-returns-suspended-"


@pytest.fixture
def unruly(tmp_path):
    cases = {
        f"{BARE}next": r"printf '\377\033[2J\000 [bold]<b>]]>&\n'",
        f"{BARE}send_none": "py; echo 'panic: nil map' >&2; exit 2",
        f"{BARE}send_value": "kill -KILL $$",
        f"{BARE}throw_class": "yes",
        f"{BARE}close": "echo 'g.send(None) -> 1'; sleep 600",
        f"{BARE}throw_exit": "echo 'just a log' >&2; py",
    }
    return ["--against", port(tmp_path, cases), "--name", BARE, "--timeout", 2, "-j", 4]


def squeezed(text):
    return [" ".join(line.split()) for line in text.splitlines()]


def names(ran):
    return [line.split()[0] for line in ran.stdout.splitlines()]


def test_no_difference_is_one_line(conform):
    ran = conform("--against", CPYTHON, "--name", BARE)
    assert ran.stdout == f"{CPYTHON}: 8 scenarios: 8 pass, 0 fail, 0 crash, 0 timeout\n"
    assert (ran.returncode, ran.stderr) == (0, "")


def test_a_failure_shows_what_to_fix_its_output_and_its_lines(conform, tmp_path):
    ran = conform("--against", dropping_close_value(tmp_path), "--name", RETURNS)
    lines = squeezed(ran.stdout)
    assert ran.returncode == 1
    assert lines[0].startswith("Fix first: gen_close, at genobject.c:")
    assert lines[1:4] == ["That would unlock up to 1 scenario.", "", "1. gen_close: 1 failure"]
    assert lines[4].startswith("genmirror: GeneratorClose (objects/")
    assert f"FAIL {RETURNS}close: line 3 of its output differs" in lines
    assert lines[lines.index("- g.close() -> 7") + 1] == "+ g.close() -> None"
    assert "gen_close GeneratorClose genobject.c:429, 442, 449-450" in lines


class TestTheGoToLookAt:
    @pytest.mark.parametrize("format", ["text", "junit", "html"])
    def test_gopys_names_are_only_in_a_report_on_gopy(self, conform, tmp_path, format):
        for name, is_named in (("gopy", True), ("gpython", False)):
            against = dropping_close_value(tmp_path, name)
            report = conform("--against", against, "--name", RETURNS, "--format", format).stdout
            assert ("(*Generator).Close" in report) == is_named
            assert ("gopy" in report.replace(str(tmp_path), "")) == is_named

    @pytest.mark.parametrize("format", ["text", "junit", "html"])
    def test_a_port_is_pointed_at_by_its_own_file_and_line(self, conform, tmp_path, format):
        against = dropping_close_value(tmp_path, "gopy")
        options = ["--name", RETURNS, "--format", format, "--port", go_tree(tmp_path)]
        report = conform("--against", against, *options).stdout
        assert "Shut" in report and "src/shut.go:6" in report
        assert "(*Generator).Close" not in report

    def test_without_an_anchor_it_is_the_function_and_only_for_the_first(self, conform, tmp_path):
        against = [port(tmp_path, {"*-close": "echo wrong"}, name) for name in ("one", "two")]
        options = ["--name", BARE, "--format", "json", "--port", go_tree(tmp_path)]
        ran = conform("--against", against[0], "--against", against[1], *options)
        failures = [s for s in json.loads(ran.stdout)["scenarios"] if s["status"] != "pass"]
        assert {place["port"] for place in failures[1]["passed"]} == {None}
        cut_short = port(tmp_path, {"*-close": "py | head -n 1"})
        failure = entries(conform("--against", cut_short, *options))[f"{BARE}close"]
        expected = {"name": "Shut", "location": f"{tmp_path}/src/shut.go:4"}
        assert failure["passed"][0]["port"] == expected

    def test_a_function_can_be_chosen_by_the_ports_name(self, conform, tmp_path):
        ran = conform("--list", "--name", BARE, "--function", "Shut", "--port", go_tree(tmp_path))
        assert names(ran) == [f"{BARE}close"]


def test_the_command_that_reproduces_a_failure_does(conform, tmp_path):
    folder = tmp_path / "my pört"
    folder.mkdir()
    ran = conform("--against", dropping_close_value(folder), "--name", RETURNS, "--format", "json")
    failure = entries(ran)[f"{RETURNS}close"]
    path = f"{Path(GENMIRROR[0]).parent}{os.pathsep}{os.environ['PATH']}"
    again = subprocess.check_output(
        failure["reproduce"], shell=True, cwd=folder, env={"PATH": path}
    )
    assert again.decode() == failure["actual"] != failure["expected"]


def test_many_failures_are_summed_up_unless_verbose(conform, tmp_path):
    against = port(tmp_path, {"agen-*": "echo wrong"})
    arguments = ["--against", against, "--name", "*gen-bare-suspended-*"]
    brief, full = conform(*arguments).stdout, conform(*arguments, "--verbose").stdout
    assert "That would unlock up to 8 scenarios." in brief
    assert (brief.count("reproduce:"), full.count("reproduce:")) == (1, 8)


def test_json_tells_the_four_statuses_apart(conform, unruly):
    ran = conform(*unruly, "--format", "json")
    found = {name.removeprefix(BARE): entry for name, entry in entries(ran).items()}
    assert {name: entry["status"] for name, entry in found.items()} == {
        "next": "fail",
        "send_none": "crash",
        "send_value": "crash",
        "throw_class": "fail",
        "throw_instance": "pass",
        "throw_exit": "pass",
        "throw_stop": "pass",
        "close": "timeout",
    }
    assert found["next"]["actual"].startswith("\\xff\x1b")
    assert found["send_none"]["stderr"] == "panic: nil map\n"
    assert len(found["throw_class"]["actual"]) == 65536
    assert found["close"]["first_difference"] == 2
    assert found["close"]["passed"][0]["c_symbol"] == "gen_close"
    assert "gen_close" in found["close"]["c_symbols"]
    assert "gen_close" not in found["throw_stop"]["c_symbols"]
    assert ran.returncode == 1


def test_text_keeps_a_ports_output_as_text(conform, unruly):
    report = conform(*unruly).stdout
    assert r"+ \xff\x1b[2J\x00 [bold]<b>]]>&" in report
    assert "\x1b" not in report
    for words in ("panic: nil map", "died of signal 9", "killed after 65,536 bytes", "TIMEOUT"):
        assert words in report
    assert report.count("\n") < 300


def test_junit_is_well_formed_whatever_a_port_prints(conform, unruly, tmp_path):
    ran = conform(*unruly, "--format", "junit", "-o", tmp_path / "out.xml")
    suite = ElementTree.parse(tmp_path / "out.xml").find("testsuite")
    assert [suite.get(count) for count in ("tests", "failures", "errors")] == ["8", "2", "3"]
    assert "<b>]]>&" in suite.find(f"testcase[@name='{BARE}next']/failure").text
    assert suite.find(f"testcase[@name='{BARE}close']/error").get("type") == "timeout"
    assert (ran.returncode, ran.stdout) == (1, "")
    assert "3 pass, 2 fail, 2 crash, 1 timeout" in ran.stderr


def test_junit_has_only_what_jenkins_allows_and_no_two_cases_alike(conform, unruly, tmp_path):
    twins = [port(tmp_path, {}, name) for name in ("py.thon", "py_thon")]
    against = [word for command in (*twins, twins[0]) for word in ("--against", command)]
    root = ElementTree.fromstring(conform(*unruly, *against, "--format", "junit").stdout)
    counts = {"name", "tests", "failures", "errors"}
    assert {(element.tag, frozenset(element.keys())) for element in root.iter()} == {
        ("testsuites", frozenset(counts)),
        ("testsuite", frozenset({*counts, "skipped"})),
        ("testcase", frozenset({"name", "classname", "time"})),
        ("failure", frozenset({"type", "message"})),
        ("error", frozenset({"type", "message"})),
    }
    cases = [(case.get("classname"), case.get("name")) for case in root.iter("testcase")]
    assert len(set(cases)) == len(cases) == 3 * 8
    assert {classname.count(".") for classname, _ in cases} == {2}


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        (["-o", "report.html"], "report.html will be plain text; for html, add --format html"),
        (["-o", "report.XML"], "report.XML will be plain text; for junit, add --format junit"),
        (["-o", "report.txt"], None),
        (["-o", "report.html", "--format", "text"], None),
    ],
)
def test_a_files_suffix_does_not_choose_the_format(conform, tmp_path, monkeypatch, options, advice):
    monkeypatch.chdir(tmp_path)
    ran = conform("--against", CPYTHON, "--name", f"{BARE}next", *options)
    assert re.findall("warning: (.*)", ran.stderr) == ([advice] if advice else [])
    assert Path(options[1]).read_text().endswith("1 pass, 0 fail, 0 crash, 0 timeout\n")


def test_trace_warns_of_that_too(tmp_path):
    ran = genmirror("trace", "-o", tmp_path / "trace.json", "-c", "pass")
    assert "will be plain text; for jsonl, add --format jsonl" in ran.stderr


def test_several_implementations(conform, tmp_path):
    drops = dropping_close_value(tmp_path)
    arguments = ["--against", CPYTHON, "--against", drops, "--name", f"{RETURNS}close"]
    ran = conform(*arguments, "--format", "json")
    found = [(entry["against"], entry["status"]) for entry in json.loads(ran.stdout)["scenarios"]]
    assert (found, ran.returncode) == ([(CPYTHON, "pass"), (drops, "fail")], 1)
    assert conform(*arguments).stdout.endswith("1 scenario: 0 pass, 1 fail, 0 crash, 0 timeout\n")


def test_a_slow_first_run_is_waited_for_unless_there_is_a_timeout(conform, tmp_path, monkeypatch):
    monkeypatch.setattr("genmirror.conform.TIMEOUT", 0.01)
    options = ["--against", port(tmp_path, {"probe": "sleep 0.2; py"}), "--name", f"{BARE}next"]
    assert "1 scenario:" in conform(*options).stdout
    assert "cannot run a script" in conform(*options, "--timeout", 0.01).stderr


def test_a_relative_command_runs_from_the_working_directory(conform, tmp_path, monkeypatch):
    port(tmp_path, {})
    monkeypatch.chdir(tmp_path)
    assert conform("--against", "sh port.sh", "--name", f"{BARE}next").returncode == 0
    assert os.listdir() == ["port.sh"]


def test_a_port_that_opens_only_relative_paths_works(conform, tmp_path, monkeypatch):
    port(tmp_path, {"*": 'case "$1" in /*|*..*) exit 1 ;; esac; py'})
    monkeypatch.chdir(tmp_path)
    assert "8 pass" in conform("--against", "sh port.sh", "--name", BARE).stdout
    assert os.listdir() == ["port.sh"]


def test_a_port_with_windows_line_ends_passes(conform, tmp_path):
    against = rewriting(tmp_path, {}, "import sys; sys.stdout.reconfigure(newline='\\r\\n')")
    assert "8 pass" in conform("--against", against, "--name", BARE).stdout


class TestFilters:
    def test_a_whole_name_selects_only_itself(self, conform):
        assert names(conform("--list", "--name", "gen-for_loop")) == ["gen-for_loop"]
        assert len(names(conform("--list", "--name", "for_loop"))) == 7

    def test_tags_can_be_asked_for_and_skipped(self, conform):
        listed = conform("--list", "--tag", "hooks", "--tag", "warnings", "--skip-tag", "refcount")
        tags = [set(line.split()[1:]) for line in listed.stdout.splitlines()]
        assert tags and all(t & {"hooks", "warnings"} and "refcount" not in t for t in tags)

    def test_most_need_nothing_but_the_language(self, conform):
        plain = names(conform("--list", "--skip-tag", "refcount", "--skip-tag", "module:*"))
        assert len(plain) > 500
        assert not any("import " in selection.named(name).program for name in plain)

    def test_a_need_is_a_tag_that_only_a_verbose_list_shows(self, conform):
        options = ["--list", "--tag", "syntax:async-def", "--name", "gen-*"]
        assert "gen-over_coroutine" in names(conform(*options))
        assert "syntax:" not in conform(*options).stdout
        assert "syntax:async-def" in conform(*options, "--verbose").stdout

    @pytest.mark.parametrize("name", ["gen_close", "GeneratorClose", "(*Generator).Close"])
    def test_a_function_goes_by_any_of_its_names(self, conform, name):
        assert names(conform("--list", "--name", BARE, "--function", name)) == [f"{BARE}close"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--against", "no-such-python"], "cannot run 'no-such-python'"),
        (["--against", "false"], "cannot run a script that is just print(6 * 7)"),
        (["--list", "--tag", "refcont"], "no tag matches 'refcont'; did you mean refcount?"),
        (["--list", "--tag", "zzz"], "the tags are agen, arguments, attribute:*, "),
        (["--against", CPYTHON, "--port", "/no/such"], "/no/such"),
        (["--list", "--name", "gen-for_lop"], "did you mean gen-for_loop?"),
        (["--list", "--function", "gen_clsoe"], "did you mean gen_close?"),
        (
            ["--list", "--name", BARE, "--function", "gen_traverse"],
            "no scenario reaches gen_traverse",
        ),
        (["--list", "--tag", "gen", "--skip-tag", "gen"], "leave no scenario"),
        (["--list", "--format", "json"], "go with --against"),
        (["--show", "nothing"], "there is no scenario 'nothing'"),
        (["--export", __file__, "--name", BARE], "cannot export to"),
        (["--against", CPYTHON, "-o", "/no/such/file"], "there is no directory /no/such"),
        (["--against", CPYTHON, "--baseline", "/no/such"], "add --update-baseline to write it"),
        (["--against", CPYTHON, "--update-baseline"], "needs --baseline FILE"),
        (["--against", CPYTHON, "--baseline", "a", "-o", "a"], "would overwrite the baseline"),
        (["--against", "a", "--against", "b", "--baseline", "c"], "give --against once"),
    ],
)
def test_a_usage_error_is_one_line(conform, arguments, message):
    ran = conform(*arguments)
    assert (ran.returncode, ran.stdout, ran.stderr.count("\n")) == (2, "", 1)
    assert message in ran.stderr


@pytest.mark.parametrize("option", [["-j", "0"], ["--timeout", "nan"], ["--timeout", "-1"]])
def test_numbers_are_checked(conform, option):
    ran = conform("--against", CPYTHON, *option)
    assert (ran.returncode, "it must be" in ran.stderr) == (2, True)
