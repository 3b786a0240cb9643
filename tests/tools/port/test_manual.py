"""What docs/porting.md says of the runtime."""

import re

from genmirror.main import main
from internal.gogen.symbols import Role
from internal.gogen.translation import load_translation
from tests.support.manual import page
from tests.support.trees import GO_MOD, write


def test_the_runtime_is_short():
    assert sum(f.is_runtime for f in load_translation().program.having(Role.FUNCTION)) <= 46


def test_the_guide_places_all_of_the_smaller_layers_runtime_in_gopy(tmp_path):
    assert main(["port", "--into", str(write(tmp_path, {"go.mod": GO_MOD}))]) == 0
    skeleton = "".join(path.read_text() for path in tmp_path.glob("*/runtime.go"))
    guide = page("docs/porting.md")
    fits = {"Direct": [], "Adapter": [], "Not located": []}
    for fit, names in re.findall(rf"^\| ({'|'.join(fits)}) \|(.*?)\|", guide, re.MULTILINE):
        fits[fit] += re.findall(r"`(\w+)`", names)
    listed = [name for names in fits.values() for name in names]
    assert sorted(listed) == sorted(re.findall(r"^func (\w+)", skeleton, re.MULTILINE))
    claim = "Of the {} functions, {} map directly, {} need an adapter, {} were not located"
    assert claim.format(len(listed), *map(len, fits.values())) in guide
