"""`genmirror conform --baseline`."""

import json
from pathlib import Path
from xml.etree import ElementTree

import pytest

from internal.conform.report.baseline import read_baseline
from tests.tools.conform.ports import CPYTHON, dropping_close_value, entries, port

pytestmark = pytest.mark.usefixtures("without_probes")

BARE = "gen-bare-suspended-"
RETURNS = "gen-returns-suspended-"
RELEASED = Path(__file__).with_name("baseline-0.1.0.json")
"""What genmirror 0.1.0 wrote for `dropping_close_value`."""
MERGED = [{"name": "a", "status": "fail"}, {"name": "a", "status": "crash"}]


@pytest.fixture
def file(tmp_path):
    return tmp_path / "known.json"


@pytest.fixture
def drops(tmp_path):
    return dropping_close_value(tmp_path)


@pytest.fixture
def check(conform, file):
    return lambda against, *more, name=RETURNS: conform(
        "--against", against, "--name", name, "--baseline", file, *more
    )


def test_only_a_change_fails(check, drops, tmp_path):
    first = check(drops, "--update-baseline")
    assert (first.returncode, first.stderr.endswith("with 1 known difference\n")) == (0, True)
    same = check(drops)
    assert (same.returncode, same.stdout.splitlines()[0]) == (0, "0 changes since the baseline")

    worse = check(port(tmp_path, {"*-close": "exit 1", "*-next": "echo wrong"}))
    assert worse.returncode == 1
    assert worse.stdout.splitlines()[:2] == [
        f"{RETURNS}next: pass -> fail (new failure)",
        f"{RETURNS}close: fail -> crash (changed failure)",
    ]

    fixed = check(CPYTHON)
    assert (fixed.returncode, fixed.stdout.count(f"{RETURNS}close: fail -> pass")) == (1, 1)


def test_an_update_tells_what_changed_with_the_regression_first(check, tmp_path):
    check(port(tmp_path, {"*-close": "py", "gen-*": "echo wrong"}), "--update-baseline")
    ran = check(dropping_close_value(tmp_path), "--update-baseline")
    assert ran.stdout.startswith(f"{RETURNS}close: pass -> fail (new failure)\n")
    summary = "8 changes since the baseline: 1 new failure and 7 fixed; they are now recorded"
    assert (ran.returncode, ran.stdout.splitlines()[-2]) == (0, summary)
    assert check(dropping_close_value(tmp_path)).returncode == 0


def test_the_changes_are_told_when_the_report_goes_to_a_file(check, drops, tmp_path):
    check(drops, "--update-baseline")
    ran = check(CPYTHON, "--update-baseline", "--format", "json", "-o", tmp_path / "report.json")
    assert "1 change since the baseline: 1 fixed" in ran.stderr
    (run,) = json.loads((tmp_path / "report.json").read_text())["implementations"]
    assert run["changes"] == [{"name": f"{RETURNS}close", "before": "fail", "after": "pass"}]


def test_a_filtered_run_leaves_the_rest_alone(check, drops, file):
    check(drops, "--update-baseline")
    before = read_baseline(file)
    assert check(CPYTHON, name=BARE).returncode == 0
    check(CPYTHON, "--update-baseline", name=BARE)
    assert read_baseline(file).items() > before.items()
    check(CPYTHON, "--update-baseline")
    assert list(read_baseline(file).values()) == ["pass"] * 16


def test_what_a_filter_left_out_is_new_and_does_not_fail_the_run(check, drops):
    check(drops, "--update-baseline", name=f"{RETURNS}[ns]*")
    ran = check(drops)
    assert "5 new scenarios since the baseline, 1 of them not passing" in ran.stdout
    assert (ran.returncode, "->" in ran.stdout) == (0, False)
    (run,) = json.loads(check(drops, "--format=json").stdout)["implementations"]
    assert (len(run["new"]), run["new"][-1], run["changes"]) == (5, f"{RETURNS}close", [])
    suite = ElementTree.fromstring(check(drops, "--format", "junit").stdout)[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("0", "1")


def test_an_empty_baseline_is_still_one(check, drops, file):
    file.write_text('{"version": 1, "scenarios": []}')
    assert check(drops).returncode == 0


def test_a_report_serves_even_with_a_bom_and_crlf(check, conform, drops, file):
    report = conform("--against", drops, "--name", RETURNS, "--format", "json").stdout
    file.write_text(report, encoding="utf-8-sig", newline="\r\n")
    assert check(drops).returncode == 0


def test_junit_skips_what_is_known_and_fails_a_fix(check, drops):
    check(drops, "--update-baseline")
    for against, counts in ((drops, ("0", "1")), (CPYTHON, ("1", "0"))):
        suite = ElementTree.fromstring(check(against, "--format", "junit").stdout)[0]
        assert (suite.get("failures"), suite.get("skipped")) == counts


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("module gopy", "is not a baseline: Expecting value"),
        ("[]", "is not a baseline"),
        (json.dumps({"version": 1, "scenarios": MERGED}), "has 'a' as both fail and crash"),
        ('{"version": 1}', "it lacks 'scenarios'"),
        ('{"version": "1"}', "its version, '1', is not a whole number"),
        ('{"version": 2}', "needs a newer genmirror"),
        ('{"version": 1, "scenarios": [{"name": "a", "status": "ok"}]}', "'ok' is not a valid"),
    ],
)
def test_another_file_is_refused_and_kept(check, file, text, message):
    file.write_text(text)
    ran = check(CPYTHON, "--update-baseline")
    assert (ran.returncode, file.read_text()) == (2, text)
    assert message in ran.stderr


@pytest.mark.parametrize("head", ['{"version"', '{"suite": 2, "version"'])
def test_a_stored_baseline_opens_whole(check, drops, file, head):
    """Releases 0.1 and 0.2 listed only what did not pass, and 0.2 added the key `suite`."""
    file.write_text(RELEASED.read_text().replace('{"version"', head))
    known = [entry["name"] for entry in json.loads(RELEASED.read_text())["scenarios"]]
    ran = check(drops, "--name", "*returns*close", "--name", "*close_returns*", "--format=json")
    assert sorted(name for name, entry in entries(ran).items() if entry["mark"] == "known") == known
    assert (ran.returncode, len(known)) == (0, 5)
    assert check(CPYTHON).returncode == 1
