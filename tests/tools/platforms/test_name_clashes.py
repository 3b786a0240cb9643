"""The library beside a user's own `objects` or `internal`."""

import pytest

from tests.support.commands import genmirror_run, python


@pytest.mark.parametrize(
    ("package", "theirs"),
    [
        ("vm", "objects.py"),
        ("vm", "objects/__init__.py"),
        ("vm", "internal/__init__.py"),
        ("objects", "internal.py"),
    ],
)
def test_the_error_names_the_clash_and_runs_none_of_the_users_module(tmp_path, package, theirs):
    (tmp_path / theirs).parent.mkdir(exist_ok=True)
    (tmp_path / theirs).write_text("print('theirs')")
    (tmp_path / "main.py").write_text(f"import {package}")
    status, stdout, stderr = python(tmp_path / "main.py")
    taken = tmp_path / theirs.removesuffix("/__init__.py")
    assert (status, stdout) == (1, "")
    assert stderr.splitlines()[-1].startswith(
        f"ImportError: genmirror needs its own package {taken.stem!r}, but {taken} has taken"
    )


def test_a_folder_that_is_not_a_package_is_no_clash(tmp_path):
    (tmp_path / "internal").mkdir()
    (tmp_path / "main.py").write_text("import vm; print(vm.RunSource('n = 1')['n'])")
    assert python(tmp_path / "main.py") == (0, "1\n", "")


def test_under_run_a_program_may_have_all_three_names(tmp_path):
    for name in ("objects", "internal", "vm"):
        (tmp_path / f"{name}.py").write_text("print(*(name for name in [__name__]))")
    (tmp_path / "main.py").write_text("import objects, internal, vm")
    assert genmirror_run(tmp_path / "main.py") == (0, "objects\ninternal\nvm\n", "")
