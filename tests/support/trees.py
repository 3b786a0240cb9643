"""For `port --into`: a port's tree, and later releases of the mirror to upgrade it to."""

import re
from functools import cache

from internal.gogen.program import Program
from internal.gogen.translation import Translation
from internal.mirror import ROOT, mirror_paths, read_texts, runtime_paths

GO_MOD = '// module wrong/path\r\nmodule "example.com/port" // ours\r\n\r\ngo 1.18 // old\r\n'


def write(root, files):
    for path, text in files.items():
        (root / path).parent.mkdir(parents=True, exist_ok=True)
        (root / path).write_bytes(text.encode())
    return root


def contents(root):
    files = (path for path in root.rglob("*") if path.is_file())
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in files}


def edit(path, old, new):
    text = path.read_bytes().decode()
    assert old in text
    path.write_bytes(text.replace(old, new, 1).encode())


def with_lines_added(text):
    """A file of the mirror, once genobject.c has 3 more lines at its top and 700 after line 395."""

    def moved(numbers):
        return re.sub(r"\d+", lambda n: str(int(n[0]) + 3 + 700 * (int(n[0]) > 395)), numbers[0])

    parts = re.split(r"(?=# CPython: )", text)
    return "".join(
        re.sub(r"(?:(?<=genobject.c:)|(?<=# C:))[\d, -]+", moved, part)
        if part.startswith("# CPython: Objects/genobject.c")
        else part
        for part in parts
    )


@cache
def next_release(*changes):
    """The smaller layer after the C has moved, and each (old, new) has been applied."""
    texts = read_texts([*mirror_paths(), *runtime_paths()], ROOT)
    texts = {path: with_lines_added(text) for path, text in texts.items()}
    for old, new in changes:
        assert any(old in text for text in texts.values())
        texts = {path: text.replace(old, new) for path, text in texts.items()}
    return Translation(Program(texts, own_frames=True))
