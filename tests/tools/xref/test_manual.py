import shlex

from tests.support.manual import commands, page


def test_each_lookup_in_the_manual_runs(xref):
    lookups = commands(page("docs/commands.md", "xref"))
    assert len(lookups) >= 10
    for command in lookups:
        status, output, errors = xref(*shlex.split(command)[2:])
        assert status == 0 and output, f"{command}: {errors}"
