"""More of tests/tools/conform/test_causes.py: the cases that take many runs or many probes."""

import pytest

from tests.tools.conform.ports import rewriting
from tests.tools.conform.test_causes import BARE, CATCHING, NO_ASYNC, STUB

NO_TYPE_NAME = {r"(type\(.*\))\.__name__": r"\1.no_name"}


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
        ({r"stop\.value|\)\.value": r"\g<0>s"}, "agen-bare-sus", "no `StopIter", "attribute:value"),
        ({r"\.args": ".gone"}, "yield-attribute", "no `args`", "attribute:args"),
        ({"err_msg": "gone"}, "gen-close_lookup", "no `exc_value`", "attribute:exc_value"),
        ({r"del \w+": "pass"}, "gen-finally-dropped_s", "no reference counting", "refcount"),
        ({r"gc\.collect\(\)": "pass"}, "in_a_cycle", "no cycle collection", "collector"),
    ],
    ids=lambda value: value if ":" in value else "",
)
def test_an_unmet_need_is_not_blamed_on_the_c(conform, causes, tmp_path, rules, name, title, tag):
    lacks = rewriting(tmp_path, rules)
    (cause,) = causes(lacks, name, f"{BARE}next")
    assert (cause["unmet"], cause["c_symbol"], cause["suspects"]) == (tag, None, [])

    filters = ["--name", name, "--name", f"{BARE}next"]
    report = conform("--against", lacks, *filters).stdout
    assert report.startswith(f"Fix first: {title}") and f"--skip-tag {tag}\n" in report
    assert "genobject.c" not in report
    assert conform("--against", lacks, *filters, "--skip-tag", tag).returncode == 0


def test_a_need_unlocks_only_scenarios_that_lack_nothing_else(conform, tmp_path):
    lacks = rewriting(tmp_path, NO_ASYNC | NO_TYPE_NAME)
    ran = conform("--against", lacks, "--name", "coro-bare-sus", "--name", "coro-inspect_pre")
    expected = "That would unlock up to 8 scenarios, and 1 more once their other needs are met."
    assert ran.stdout.splitlines()[:2] == ["Fix first: no `async def`", expected]


@pytest.mark.usefixtures("without_probes")
def test_a_stub_that_does_nothing_takes_the_failures_that_follow_it(causes, tmp_path):
    silent = rewriting(tmp_path, {r"lambda: g\.close\(\)": "lambda: None"})
    (cause,) = causes(silent, *CATCHING, "gen-returns-suspended", "gen-raises-suspended")
    assert (cause["c_symbol"], cause["stub"]) == ("gen_close", "-> None")
    assert "gen-catches-suspended-close" in cause["failing"]


@pytest.mark.usefixtures("without_probes")
def test_a_stubbed_awaitable_is_not_blamed_on_what_makes_it(causes, tmp_path):
    preamble = f"{STUB}\nsend = lambda a, v: stub() if 'athrow' in repr(a) else a.send(v)"
    stubbed = rewriting(
        tmp_path, {r"(?<![(\w])(?<!')(a|awaitable)\.send\(": r"send(\1, "}, preamble
    )
    found = causes(stubbed, "agen-bare-suspended", "cleans_up-athrow_new", "cleans_up-aclose_new")
    assert [cause["c_symbol"] for cause in found] == ["async_gen_athrow_send"]


@pytest.mark.usefixtures("without_probes")
def test_a_function_that_is_only_wrong_is_no_stub(causes, tmp_path):
    drops = rewriting(tmp_path, {r"lambda: (g\.close\(\))": r"lambda: \1 and None"})
    (cause,) = causes(drops, "gen-*close*", "gen-returns-")
    assert (cause["c_symbol"], cause["stub"]) == ("gen_close", None)
