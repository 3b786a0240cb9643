"""A port's module: its path, and what is already in the packages that the Go is to join."""

import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path, PurePosixPath

from attrs import frozen

from internal.errors import UsageError
from internal.gotree.files import IGNORED_PREFIXES
from internal.gotree.syntax import text_of
from internal.port.into import editing
from internal.port.into.choices import is_identifier
from internal.port.module import check_module_path
from internal.port.output import check_inside

BOM = "\ufeff"
MODULE = re.compile(r'^\s*module(?![\w./-])\s*\(?\s*["`]?([^\s"`()]+)', re.MULTILINE)
GO = re.compile(r"^\s*go\s+(\d+)\.(\d+)", re.MULTILINE)
OLDEST_GO = (1, 18)
"""The first with generics."""
NEVER_BUILT = re.compile(r"^//(?:go:build| \+build) ignore$", re.MULTILINE)


@frozen(slots=False)
class Package:
    folder: str
    name: str
    import_path: str
    texts: Mapping[str, str]
    """By path, the files that are part of it under any build tags, with its internal tests."""
    entries: Mapping[str, str]
    """The path of all that is in its folder, by that path in lower case, as Go compares them."""

    @cached_property
    def names(self) -> dict[str, frozenset[str]]:
        """By path, what each file declares."""
        return {path: editing.declared(text) for path, text in self.texts.items()}

    def declares(self, name: str) -> bool:
        return any(name in names for path, names in self.names.items() if not is_test(path))


@frozen
class Tree:
    root: Path
    module: str
    packages: Mapping[str, Package]
    """By the name that each has in the module that `-o` writes."""


def read_text(root: Path, path: str) -> str | None:
    """A file's text without its byte order mark or carriage returns, if it exists."""
    check_inside(root, path)
    return text_in(root / path) if (root / path).is_file() else None


def text_in(file: Path) -> str:
    return editing.decoded(file.read_bytes()).removeprefix(BOM).replace("\r\n", "\n")


def read_tree(root: Path, folders: Mapping[str, str]) -> Tree:
    if (go_mod := read_text(root, "go.mod")) is None:
        raise UsageError(f"{root} has no go.mod; name the top of a Go module, or make one with -o")
    go_mod = re.sub(r"//.*", "", go_mod)
    if not (module := MODULE.search(go_mod)):
        raise UsageError(f"{root / 'go.mod'} has no module line")
    check_module_path(module[1])
    version = (int(go[1]), int(go[2])) if (go := GO.search(go_mod)) else (1, 16)
    if version < OLDEST_GO:
        raise UsageError(f"the Go uses generics; in {root}, run: go mod edit -go=1.18")
    packages = {name: read_package(root, module[1], folder) for name, folder in folders.items()}
    return Tree(root, module[1], packages)


def read_package(root: Path, module: str, folder: str) -> Package:
    check_inside(root, folder)
    for above in (PurePosixPath(folder), *PurePosixPath(folder).parents)[:-1]:
        if (root / above / "go.mod").exists():
            raise UsageError(f"{root / above} is another module; choose a folder outside it")
        if (root / above).is_symlink() or (root / above).is_file():
            raise UsageError(f"{root / above} is not a plain folder; choose another")
    found = sorted((root / folder).iterdir()) if (root / folder).exists() else []
    paths = {file: str(PurePosixPath(folder, file.name)) for file in found}
    texts = {
        path: text_in(file)
        for file, path in paths.items()
        if file.suffix == ".go" and file.is_file() and not file.name.startswith(IGNORED_PREFIXES)
    }
    clauses = {p: package_clause(text) for p, text in texts.items() if not NEVER_BUILT.search(text)}
    import_path = str(PurePosixPath(module, folder))
    usual = re.sub(r"\W", "", import_path.rpartition("/")[2])
    names = (clauses[path].removesuffix("_test") for path in sorted(clauses, key=is_test))
    name = next(filter(None, names), usual)
    if name == "main" or not is_identifier(name):
        raise UsageError(f"package {name} in {root / folder} cannot be imported; choose another")
    own = {path: texts[path] for path, clause in clauses.items() if clause == name}
    return Package(folder, name, import_path, own, {path.lower(): path for path in paths.values()})


def package_clause(text: str) -> str:
    clauses = (node for node in editing.root_of(text).children if node.type == "package_clause")
    return next((text_of(clause.named_child(0)) for clause in clauses), "")


def is_test(path: str) -> bool:
    return path.endswith("_test.go")
