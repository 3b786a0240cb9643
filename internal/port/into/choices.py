"""What a port has chosen to take, where it goes, and under which names."""

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePosixPath

from attrs import evolve, field, frozen

from internal.errors import UsageError
from internal.port.module import MODULE_PATH

LAYERS = ("objects", "opcodes")
KIT = "runtimetest"
PREFIX = re.compile(r"(?:[A-Za-z0-9][\w-]*)?", re.ASCII)
IGNORED_FOLDER = re.compile(r"(?:^|/)(?:_|(?:testdata|vendor)(?:/|$))")
KEYWORDS = """break case chan const continue default defer else fallthrough for func go goto if
import interface map package range return select struct switch type var""".split()


@frozen
class Choices:
    layer: str = LAYERS[0]
    objects: str = "objects"
    vm: str = "vm"
    kit: str = ""
    """The folder for the tests of the runtime, if they are wanted."""
    prefix: str = ""
    renames: dict[str, str] = field(factory=dict)
    uses: dict[str, str] = field(factory=dict)
    """The declarations that are left out, and the port's own that serve in their place."""

    def __attrs_post_init__(self) -> None:
        if self.layer not in LAYERS:
            raise UsageError(f"there is no layer called {self.layer!r}")
        for folder in self.folders.values():
            if folder != "." and not MODULE_PATH.fullmatch(folder):
                raise UsageError(
                    f"{folder!r} is not a folder within the tree, such as internal/gen"
                )
            if IGNORED_FOLDER.search(folder):
                raise UsageError(f"Go does not build a package in {folder}")
        if len({folder.casefold() for folder in self.folders.values()}) < len(self.folders):
            raise UsageError("--objects, --vm and --kit each need a folder of their own")
        if not PREFIX.fullmatch(self.prefix):
            raise UsageError(f"{self.prefix!r} cannot start a Go file's name, as gen_ can")
        for old, new in self.names.items():
            if not is_identifier(new):
                raise UsageError(f"{new!r} is not a Go name")
            if old[:1].isupper() and not new[0].isupper():
                raise UsageError(f"{new} must start with a capital, as {old} does")

    @property
    def has_opcodes(self) -> bool:
        return self.layer == "opcodes"

    @property
    def folders(self) -> dict[str, str]:
        """By the name that each package has in the module that `-o` writes."""
        return {"objects": self.objects, "vm": self.vm} | ({KIT: self.kit} if self.kit else {})

    @property
    def names(self) -> dict[str, str]:
        return self.renames | self.uses

    def path(self, file: str) -> str:
        """Where in the tree a file such as `objects/generator.go` goes."""
        package, _, name = file.partition("/")
        return str(PurePosixPath(self.folders[package], self.prefix + name))

    def updated(
        self,
        options: Mapping[str, str],
        renames: Sequence[tuple[str, str]],
        uses: Sequence[tuple[str, str]],
    ) -> Choices:
        """These, overridden by a command line. Renaming a name to itself undoes its choice."""
        given = dict([*renames, *uses])
        kept_renames = {old: new for old, new in self.renames.items() if old not in given}
        kept_uses = {old: new for old, new in self.uses.items() if old not in given}
        return evolve(
            self,
            renames=kept_renames | {old: new for old, new in renames if old != new},
            uses=kept_uses | dict(uses),
            **options,
        )


def is_identifier(name: str) -> bool:
    return name.isidentifier() and name not in ("_", *KEYWORDS)
