"""Changes a tree's files, so that a run which is stopped at any point is finished by the next.

All the changes are first listed in one file, which is deleted when the last has been made.
"""

import json
from collections.abc import Iterator, Sequence
from difflib import diff_bytes, unified_diff
from io import BytesIO
from pathlib import Path

from attrs import astuple, frozen

from internal.errors import UsageError
from internal.files import is_read_only, replace_file
from internal.port.into.editing import encoded
from internal.port.into.merging import merge
from internal.port.into.saved import FOLDER
from internal.port.into.tree import BOM, read_text
from internal.port.output import check_inside, remove_drafts

PENDING = f"{FOLDER}/pending.json"


@frozen
class Change:
    """None stands for a file that does not exist."""

    path: str
    before: str | None
    after: str | None
    source: str
    """The path that it has now, which differs if it is being moved."""

    def content(self, root: Path, text: str) -> bytes:
        """With the line endings and the byte order mark that the file had."""
        old = (root / self.source).read_bytes() if (root / self.source).is_file() else b""
        if 2 * old.count(b"\r\n") > old.count(b"\n"):
            text = text.replace("\n", "\r\n")
        return encoded(BOM + text if old.startswith(encoded(BOM)) else text)

    def diff(self, root: Path) -> Iterator[bytes]:
        """For `git apply` or `patch -p1` at the top of the tree."""
        old = (root / self.path).read_bytes() if self.before is not None else b""
        new = self.content(root, self.after) if self.after is not None else b""
        sides = BytesIO(old).readlines(), BytesIO(new).readlines()
        source = f"a/{self.path}" if self.before is not None else "/dev/null"
        target = f"b/{self.path}" if self.after is not None else "/dev/null"
        for line in diff_bytes(unified_diff, *sides, encoded(source), encoded(target)):
            yield line if line.endswith(b"\n") else line + b"\n\\ No newline at end of file\n"


def write_changes(root: Path, changes: Sequence[Change]) -> None:
    for change in changes:
        if change.before is not None and is_read_only(root / change.path):
            raise UsageError(f"nothing was written, since {root / change.path} is read-only")
    if changes:
        check_inside(root, PENDING)
        replace_file(root / PENDING, json.dumps(list(map(astuple, changes))).encode())
        finish(root)


def is_interrupted(root: Path) -> bool:
    return read_text(root, PENDING) is not None


def finish(root: Path) -> None:
    """Make the changes that are pending. An edit that was made meanwhile is merged."""
    try:
        changes = [Change(*row) for row in json.loads(read_text(root, PENDING) or "")]
    except (ValueError, TypeError) as error:
        raise UsageError(f"{root / PENDING} is damaged ({error})") from None
    for change in changes:
        file, now = root / change.path, read_text(root, change.path)
        if change.after is None:
            if now == change.before:
                file.unlink()
        elif now != change.after:
            text = change.after if now is None else merge(change.before or "", now, change.after)
            replace_file(file, change.content(root, text))
    remove_drafts({(root / change.path).parent for change in changes})
    (root / PENDING).unlink()
