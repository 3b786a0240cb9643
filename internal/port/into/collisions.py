"""The files and names in a tree that stand in the library's way, and what resolves each."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import count

from internal.errors import UsageError
from internal.port.into import editing
from internal.port.into.choices import KIT, Choices
from internal.port.into.library import SKELETON, Library, package_of
from internal.port.into.placing import Placing, copy_of
from internal.port.into.saved import FOLDER
from internal.port.into.tree import Package, Tree, is_test


def collisions(tree: Tree, choices: Choices, library: Library, placing: Placing) -> Iterator[str]:
    """The lines of the report, which are none if nothing collides."""
    ours = {base.path: base.text for base in placing.before.values()}
    for name, package in tree.packages.items():
        files = {file: new.text for file, new in placing.after.items() if package_of(file) == name}
        rows = [
            *file_collisions(package, choices, files, placing),
            *name_collisions(package, choices, library, files, ours),
        ]
        if rows and not ours:
            check_has_no_copy(tree, package, files)
        if rows:
            option = "--kit" if name == KIT else f"--{name}"
            other = next(unused(f"{package.folder}/gen{name}".removeprefix("./"), tree))
            yield f"In {package.folder} ({option} {other} would avoid them all):"
            width = max(len(problem) for problem, _ in rows)
            yield from (f"  {problem:{width}}  {remedy}" for problem, remedy in rows)


def unused(folder: str, tree: Tree) -> Iterator[str]:
    names = (f"{folder}{number if number > 1 else ''}" for number in count(1))
    return (name for name in names if not (tree.root / name).exists())


def check_has_no_copy(tree: Tree, package: Package, files: Mapping[str, str]) -> None:
    for text in files.values():
        if path := copy_of(text, package.texts):
            raise UsageError(
                f"{path} is a copy of genmirror's, but {tree.root / FOLDER} is missing, so there "
                "is no base for a merge. Restore that from version control; or move genmirror's "
                "files aside, run this again, and put your edits back"
            )


def file_collisions(
    package: Package, choices: Choices, files: Iterable[str], placing: Placing
) -> Iterator[tuple[str, str]]:
    """A file may replace only itself, under the very same name: some systems ignore case."""
    for file in files:
        path, old = placing.after[file].path, placing.before.get(file)
        if (found := package.entries.get(path.lower())) and not (old and old.path == path == found):
            yield f"{found} exists", f"--prefix {choices.prefix}gen_"


def name_collisions(
    package: Package,
    choices: Choices,
    library: Library,
    files: Mapping[str, str],
    ours: Mapping[str, str],
) -> Iterator[tuple[str, str]]:
    """What the library newly declares, against what the port has declared or imported."""
    earlier = {path: editing.declared(ours[path]) for path in ours if is_in(package, path)}
    added = {name: file for file, text in files.items() for name in editing.declared(text)}
    for name in set().union(*earlier.values()):
        added.pop(name, None)
    imported = {name for text in files.values() for name in editing.imports_of(text)}
    for path, text in package.texts.items():
        theirs = package.names[path] - earlier.get(path, set())
        for name in sorted(theirs & imported):
            yield f"{name} is declared in {path}", "rename yours, which hides an import"
        for name in sorted((theirs | editing.imports_of(text).keys()) & added.keys()):
            yield f"{name} is declared in {path}", remedy(name, path, library, choices)


def is_in(package: Package, path: str) -> bool:
    return (path.rpartition("/")[0] or ".") == package.folder


def remedy(name: str, path: str, library: Library, choices: Choices) -> str:
    own = next((old for old, new in choices.renames.items() if new == name), name)
    if "." in name or own not in library.names:
        return "rename yours"
    if path in map(choices.path, SKELETON):
        return f"delete yours, which the runtime no longer needs, or --use {own}"
    new = f"Py{name}" if name[0].isupper() else f"py{name[0].upper()}{name[1:]}"
    use = f"--use {own}" if own == name else f"--use {own}={name}"
    return f"--rename {own}={new}" + ("" if is_test(path) else f", or {use} if yours will serve")
