"""The Go that goes into a tree: one layer, under the tree's packages and the chosen names."""

import re
from collections.abc import Mapping

from attrs import frozen

from internal.errors import UsageError
from internal.gogen.translation import Translation, load_translation
from internal.mirror import PACKAGES
from internal.port.into import editing
from internal.port.into.choices import KIT, Choices
from internal.port.into.skeleton import halves_of_references, own_go, skeleton_files
from internal.port.into.tree import Tree
from internal.port.module import HAND_WRITTEN, hand_written

ONLY_WITH_OPCODES = ("objects/frame.py", "vm/bytecodes.py", "vm/ceval.py", f"{KIT}/opcodes.go")
CLEARING = re.compile('"TakeOwnership"|"FrameClearLocals"')
"""In the smaller layer, the work of both is part of another function's."""
SKELETON = tuple(f"{package}/runtime.go" for package in PACKAGES)
ABOUT_REFERENCES = """\
// The C's macros for references, in terms of the runtime's Incref and Decref.

package objects
"""


@frozen
class Library:
    files: dict[str, str]
    """By the path that `-o` gives it, each file's text. Those of `SKELETON` are the port's."""
    names: set[str]
    """All that it declares, before any is renamed or left out."""


def layer_files(translation: Translation, choices: Choices) -> dict[str, str]:
    left_out = () if choices.has_opcodes else ONLY_WITH_OPCODES
    translated = [translation.file(path) for path in translation.sources if path not in left_out]
    files = {file.path: file.text for file in (*translated, translation.kinds())}
    files["objects/references.go"] = ABOUT_REFERENCES + halves_of_references()[1]
    for pattern in ("objects/invariants*.go", "vm/invariants.go", f"{KIT}/*.go"):
        for path in sorted(HAND_WRITTEN.glob(pattern)):
            name = path.relative_to(HAND_WRITTEN).as_posix()
            if package_of(name) in choices.folders and name not in left_out:
                files[name] = hand_written(name)
    if KIT in choices.folders and not choices.has_opcodes:
        files[f"{KIT}/accessors.go"] = own_go("accessors.go")
        frames = f"{KIT}/frames.go"
        files[frames] = CLEARING.sub('"FrameClearExceptCode"', files[frames])
    return files


def package_of(file: str) -> str:
    return file.partition("/")[0]


def make_library(choices: Choices, tree: Tree) -> Library:
    translation = load_translation(own_frames=not choices.has_opcodes)
    files = layer_files(translation, choices)
    proper = [name for name in files if package_of(name) in PACKAGES]
    whole = {name: files[name] for name in proper}
    whole |= skeleton_files(translation, whole.values(), ())
    homes = {package: set[str]() for package in choices.folders}
    for name, text in whole.items():
        homes[package_of(name)] |= editing.declared(text)
    check_names(choices, homes, set().union(*map(editing.mentioned, whole.values())), tree)

    files |= {name: editing.without(files[name], choices.uses) for name in proper}
    files |= skeleton_files(translation, (files[name] for name in proper), choices.uses)
    placed = {name: place(name, text, choices, homes, tree) for name, text in files.items()}
    return Library(placed, set().union(*homes.values()))


def check_names(
    choices: Choices, homes: Mapping[str, set[str]], taken: set[str], tree: Tree
) -> None:
    taken = taken - choices.names.keys()
    for old, new in choices.names.items():
        packages = [package for package, names in homes.items() if old in names]
        if packages and new in taken:
            raise UsageError(f"{old} cannot be called {new}: the translated code has that name")
        if packages and old in choices.renames:  # One of the port's may serve for several.
            taken.add(new)
        for package in (tree.packages[package] for package in packages if old in choices.uses):
            if not package.declares(new):
                raise UsageError(f"--use {old}: nothing in {package.folder} declares {new}")


def place(file: str, text: str, choices: Choices, homes: Mapping[str, set[str]], tree: Tree) -> str:
    """One file, with the tree's names for its declarations, its package and its imports."""
    package, names = package_of(file), choices.names
    standard = editing.imports_of(text)
    text = editing.with_heading(text, package)
    used = editing.mentioned(text)
    qualifiers, own = {}, []
    for other in (other for other in PACKAGES if other in used and other != package):
        name, path = tree.packages[other].name, tree.packages[other].import_path
        # A variable such as `gen` would hide a package of that name.
        is_hidden = name in used | homes[package] | {tree.packages[package].name}
        qualifiers[other] = other if is_hidden else name
        is_plain = qualifiers[other] == name == path.rpartition("/")[2]
        own.append((path, f'"{path}"' if is_plain else f'{qualifiers[other]} "{path}"'))

    def new_name(home: str, name: str) -> str:
        return (
            names.get(name, name) if name in homes[home or package] else qualifiers.get(name, name)
        )

    if names or any(old != new for old, new in qualifiers.items()):
        text = editing.renamed(text, new_name, names)
    kept = sorted(f'"{path}"' for name, path in standard.items() if name in used - {*PACKAGES})
    rows = (row for _, row in sorted(own))
    return editing.with_heading(text, tree.packages[package].name, kept, rows)
