"""Stands in for CPython's source, which the project does not hold.

Line N of each file reads `c_line_N();`, and the index's hashes are changed to match.
"""

from contextlib import contextmanager
from unittest.mock import patch

from attrs import evolve

from internal.cpython import index
from internal.cpython.ctext import sha256


@contextmanager
def pinned(parent, line=lambda number: f"c_line_{number}();"):
    real, checkout, files = index.load_index(), parent / "C Python é", {}
    for path, file in real.files.items():
        text = "".join(f"{line(n)}\n" for n in range(1, file.line_count + 1))
        (checkout / path).parent.mkdir(parents=True, exist_ok=True)
        (checkout / path).write_text(text, encoding="utf-8")
        files[path] = evolve(file, sha256=sha256(text))
    (parent / "index.json").write_text(index.dumps(evolve(real, files=files)))
    index.load_index.cache_clear()
    try:
        with patch.object(index, "INDEX_PATH", parent / "index.json"):
            yield checkout
    finally:
        index.load_index.cache_clear()
