"""Where each of the library's files is in a tree, and where this run is to leave it."""

import re
from collections.abc import Mapping
from functools import cache
from pathlib import PurePosixPath

from attrs import evolve, frozen

from internal.errors import UsageError
from internal.port.into.choices import Choices
from internal.port.into.library import SKELETON, Library, package_of
from internal.port.into.saved import FOLDER, Base, Saved
from internal.port.into.tree import Package, Tree, read_text


@frozen
class Placing:
    """Each is by the path that `-o` gives the file."""

    before: dict[str, Base]
    after: dict[str, Base]
    """These two lack a `runtime.go` that is to be left alone."""
    bases: dict[str, Base]
    """Those of the next merge."""


def place_files(tree: Tree, saved: Saved, choices: Choices, library: Library) -> Placing:
    before, bases = located(tree, saved.bases), {}
    for file, text in library.files.items():
        stays = file in before and saved.choices.path(file) == choices.path(file)
        bases[file] = Base(before[file].path if stays else choices.path(file), text)
    after = dict(bases)
    for file in before.keys() & SKELETON:
        old, new = before.pop(file), after.pop(file)
        if (yours := read_text(tree.root, old.path)) is None:
            if not any((tree.root / base.path).parent.exists() for base in (old, new)):
                raise UsageError(no_package(file, choices, tree))
            continue
        if yours == old.text and choices != saved.choices:  # It has nothing of the port's yet.
            before[file], after[file] = old, new
        elif choices.folders != saved.choices.folders or old.path != new.path:
            text = repointed(yours, tree.packages[package_of(file)], tree, saved.choices)
            before[file], after[file] = Base(old.path, yours), Base(new.path, text)
    return Placing(before, after, bases)


def no_package(file: str, choices: Choices, tree: Tree) -> str:
    name = package_of(file)
    return (
        f"{tree.root / choices.folders[name]} is gone. If you have moved it, say where with "
        f"--{name}. To start again, delete {tree.root / FOLDER}"
    )


def located(tree: Tree, bases: Mapping[str, Base]) -> dict[str, Base]:
    """A file that the port has renamed, or moved to its new folder, is known by its text."""
    found = dict(bases)
    for file, base in bases.items():
        package = tree.packages.get(package_of(file))
        if package and not (tree.root / base.path).exists():
            taken = {other.path for other in found.values()}
            free = {path: text for path, text in package.texts.items() if path not in taken}
            found[file] = evolve(base, path=copy_of(base.text, free) or base.path)
    return found


def copy_of(text: str, candidates: Mapping[str, str]) -> str | None:
    """The path of the file that is most like a text, if they have most of their lines in common."""

    def likeness(path: str) -> float:
        ours, theirs = code_lines(text), code_lines(candidates[path])
        return len(ours & theirs) / len(ours | theirs)

    return max((path for path in candidates if likeness(path) > 0.5), key=likeness, default=None)


@cache
def code_lines(text: str) -> frozenset[str]:
    return frozenset(line.partition(" // ")[0].strip() for line in text.split("\n")) - {""}


def repointed(text: str, package: Package, tree: Tree, earlier: Choices) -> str:
    """A file of the port's, for packages that have moved. It keeps its own name for `objects`."""
    text = re.sub(r"(?m)^package \w+", f"package {package.name}", text, count=1)
    old, objects = PurePosixPath(tree.module, earlier.objects), tree.packages["objects"]
    if str(old) == objects.import_path:
        return text

    def new_import(found: re.Match[str]) -> str:
        name = found[2] or old.name
        return f'{found[1]}{f"{name} " * (name != objects.name)}"{objects.import_path}"'

    return re.sub(rf'(?m)^(import |\t)(?:(\S+) )?"{re.escape(str(old))}"', new_import, text)
