"""`genmirror port`, as it is used."""

import pytest

from genmirror import port
from genmirror.main import main
from internal.port.recordings import COVERING
from internal.scenarios.catalog import all_scenarios

PROGRAM = "def numbers():\n    yield 1\nprint(list(numbers()))\n"


def contents(folder):
    return {p.relative_to(folder): p.read_bytes() for p in folder.rglob("*") if p.is_file()}


@pytest.fixture
def command(monkeypatch, capfd, tmp_path):
    """Runs it in this process, without recording the scenarios."""
    monkeypatch.setattr(port, "record_covering_set", lambda scenarios: [])
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return main(["port", *arguments]), *capfd.readouterr()

    return run


def test_each_covering_scenario_exists():
    assert set(COVERING.read_text().split()) <= {scenario.name for scenario in all_scenarios()}


def test_a_changed_file_is_kept_until_forced(command, tmp_path):
    assert command("-o", "go")[0] == 0
    changed, imports = tmp_path / "go/objects/generator.go", tmp_path / "go/vm/eval_gen.go"
    original = changed.read_text()
    changed.write_text("// mine\n")
    for _ in range(2):
        status, _, error = command("-o", "go", "--module", "example.com/you/mirror")
        assert status == 1 and "kept go/objects/generator.go, which you have changed" in error
        assert changed.read_text() == "// mine\n"
    assert '"example.com/you/mirror/objects"' in imports.read_text()
    assert not any(b'"genmirror/' in text for text in contents(tmp_path / "go").values())
    assert command("-o", "go", "--force")[0] == 0
    assert changed.read_text() == original


def test_programs_are_recorded(command, tmp_path):
    (tmp_path / "other").mkdir()
    (tmp_path / "my prog.py").write_text(PROGRAM)
    (tmp_path / "other/my prog.py").write_text(PROGRAM + "numbers().throw(KeyError)\n")
    status, output, error = command(
        "-o", "go", "--record", "my prog.py", "--record", "other/my prog.py"
    )
    assert status == 0 and output.startswith("[1]\nmy prog.py: recorded ")
    assert "KeyError" in error and "ended with status 1; its calls are recorded" in error
    recordings = sorted(path.name for path in (tmp_path / "go").rglob("recorded-*"))
    assert recordings == ["recorded-my_prog-2.txt", "recorded-my_prog.txt"]


@pytest.mark.parametrize(
    ("arguments", "program", "message"),
    [
        (["--module", "a b"], "", "'a b' is not a Go module path"),
        (["--record", "p.py", "--mirror", "absent"], "", "absent"),
        (["--record", "missing.py"], "", "cannot record missing.py: it is not a file"),
        (["--record", "p.py"], "print(1)", "p.py ran no generator or coroutine"),
        (["--record", "p.py"], "def (", "p.py ended with status 1 before it ran a generator"),
        (["--record", "p.py"], "import os; os._exit(3)", "p.py ended abruptly, with status 3"),
        (["-o", "p.py"], "", "p.py is not a directory"),
        (["-o", "p.py/below"], "", "Not a directory"),
    ],
)
def test_bad_input_is_named_and_nothing_is_written(command, tmp_path, arguments, program, message):
    (tmp_path / "p.py").write_text(program)
    status, _, error = command("-o", "go", *arguments)
    assert status == 2 and message in error
    assert [path.name for path in tmp_path.iterdir()] == ["p.py"]
