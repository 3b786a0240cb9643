"""An implementation that says what it lacks."""

import json
from xml.etree import ElementTree

import pytest

from tests.tools.conform.ports import CPYTHON, entries, port, rewriting

BARE = "gen-bare-suspended-"
CLOSE = f"{BARE}close"
REFUSE = "echo 'unsupported: no close()' >&2"


@pytest.fixture
def partial(tmp_path):
    cases = {
        "*-close": f"py | head -n 1; {REFUSE}; exit 2",
        "*-throw_*": 'printf "a log\\r\\n$script:3: unsupported: no [b]throw()\\r\\n" >&2; exit 77',
    }
    return ["--against", port(tmp_path, cases), "--name", BARE]


def test_the_reasons_are_counted_and_the_run_passes_untraced(conform, partial, monkeypatch):
    monkeypatch.setattr("genmirror.conform.find_coverage", None)
    ran = conform(*partial)
    *reasons, totals = ran.stdout.splitlines()
    assert reasons[1:] == ["      4  no [b]throw()", "      1  no close()", ""]
    assert totals.endswith("8 scenarios: 3 pass, 0 fail, 0 crash, 0 timeout, 5 unsupported")
    assert ran.returncode == 0
    assert f"no close()\n           {CLOSE}\n" in conform(*partial, "--verbose").stdout


def test_json_and_junit_have_the_reason(conform, partial):
    entry = entries(conform(*partial, "--format", "json"))[CLOSE]
    assert (entry["status"], entry["reason"]) == ("unsupported", "no close()")
    suite = ElementTree.fromstring(conform(*partial, "--format", "junit").stdout)[0]
    assert [suite.get(count) for count in ("failures", "errors", "skipped")] == ["0", "0", "5"]
    skipped = suite.find(f"testcase[@name='{CLOSE}']/skipped")
    assert skipped.get("message") == "unsupported: no close()"


@pytest.mark.usefixtures("without_probes")
@pytest.mark.parametrize(
    ("code", "status"),
    [
        (f"echo wrong; {REFUSE}; exit 2", "crash"),
        (f"{REFUSE}; echo 'panic: nil map' >&2; exit 2", "crash"),
        (f"{REFUSE}; kill -KILL $$", "crash"),
        ("echo 'TypeError: unsupported: int' >&2; exit 1", "crash"),
        (REFUSE, "fail"),
    ],
)
def test_a_refusal_hides_no_other_fault(conform, tmp_path, code, status):
    ran = conform("--against", port(tmp_path, {CLOSE: code}), "--name", CLOSE, "--format", "json")
    assert (entries(ran)[CLOSE]["status"], ran.returncode) == (status, 1)


def test_a_wrong_answer_is_not_blamed_on_a_need_that_is_refused(causes, tmp_path):
    refuse = "print('unsupported: repr', file=__import__('sys').stderr); raise SystemExit(2)"
    rules = {"def describe": "print('wrong')\ndef describe", r"(?m)^print\(.*repr\(.*": refuse}
    assert [cause["unmet"] for cause in causes(rewriting(tmp_path, rules), CLOSE)] == [None]


def test_a_pass_that_becomes_a_refusal_is_a_regression(conform, partial, tmp_path):
    baseline = ["--baseline", tmp_path / "known.json"]
    conform("--against", CPYTHON, "--name", BARE, *baseline, "--update-baseline")
    ran = conform(*partial, *baseline)
    assert ran.returncode == 1
    assert f"{CLOSE}: pass -> unsupported (new failure)" in ran.stdout
    assert f"UNSUPPORTED {CLOSE}: no close()" in ran.stdout
    suite = ElementTree.fromstring(conform(*partial, *baseline, "--format", "junit").stdout)[0]
    assert (suite.get("failures"), suite.get("skipped")) == ("5", "0")
    assert "no close()" in conform(*partial, *baseline, "--format", "html").stdout

    conform(*partial, *baseline, "--update-baseline")
    assert conform(*partial, *baseline).returncode == 0
    fixed = conform("--against", CPYTHON, "--name", CLOSE, *baseline, "--format", "json")
    assert json.loads(fixed.stdout)["scenarios"][0]["mark"] == "fixed"
