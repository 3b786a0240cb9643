"""Every offset into CPython's memory is checked, and only `internal/host/` can use one."""

import gc
import re
import runpy

import pytest

from internal.host import layout
from internal.host.layout import INTERPRETER, OFFSETS
from internal.host.memory import field_view
from internal.host.support import UnsupportedHostError
from tests.support.commands import ROOT, python

# The checks look at their own frames, and the imported copy has been hidden since it ran.
check = runpy.run_path(layout.__file__)["check"]


def test_this_host_is_accepted():
    assert check(OFFSETS) == INTERPRETER


@pytest.mark.parametrize("name", OFFSETS._fields)
def test_a_wrong_value_is_refused(name):
    for error in -8, -4, -1, 1, 4, 8:
        with pytest.raises(UnsupportedHostError, match="laid out differently"):
            check(OFFSETS._replace(**{name: getattr(OFFSETS, name) + error}))


def test_importing_the_vm_checks_the_layout():
    program = "import sys; sys.getrecursionlimit = lambda: 12345; import vm"
    assert "internal structs are laid out differently" in python("-c", program).stderr


def test_raw_memory_is_reached_only_from_the_host_package():
    raw = re.compile(r"host\.layout|\b(field_view|BYTES|OFFSETS|from_address)\b")
    sources = [path for top in ("objects", "vm", "internal") for path in (ROOT / top).rglob("*.py")]
    users = {path.parent for path in sources if raw.search(path.read_text(encoding="utf-8"))}
    assert users == {ROOT / "internal" / "host"}


def test_a_view_keeps_its_format_alive():
    """A constant such as `b"i"` can be freed with the module's code, after the import."""
    freed = []

    class Format(bytes):
        def __del__(self):
            freed.append(True)

    view = field_view(0, Format(b"i"))
    gc.collect()
    assert freed == [] and view.format == "i"
