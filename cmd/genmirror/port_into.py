"""`genmirror port --into`: its options, and what it reports."""

import argparse
import posixpath
import sys
from importlib.metadata import version
from pathlib import Path

from internal import pin
from internal.errors import UsageError
from internal.port.into.choices import LAYERS, Choices
from internal.port.into.collisions import collisions
from internal.port.into.library import SKELETON, make_library
from internal.port.into.placing import place_files
from internal.port.into.plan import Plan, make_plan
from internal.port.into.saved import FOLDER, Saved, read_saved
from internal.port.into.tree import read_tree
from internal.port.into.writing import finish, is_interrupted, write_changes
from internal.streams import complain
from internal.wording import count, listing


def folder(name: str) -> str:
    return name and posixpath.normpath(name.replace("\\", "/"))


def renaming(text: str) -> tuple[str, str]:
    if "=" not in text:
        raise argparse.ArgumentTypeError(f"write {text}=NEW")
    return usage(text)


def usage(text: str) -> tuple[str, str]:
    old, sign, new = text.partition("=")
    if not old:
        raise argparse.ArgumentTypeError("the name is empty")
    return old, new if sign else old


def add_options(parser: argparse.ArgumentParser) -> list[argparse.Action]:
    add = parser.add_argument_group("options for --into, which the tree remembers").add_argument
    return [
        add(
            "--layer",
            choices=LAYERS,
            help="the objects alone, over frames of your own (the default), or the opcodes too",
        ),
        add("--objects", type=folder, metavar="DIR", help="the folder for package objects"),
        add("--vm", type=folder, metavar="DIR", help="the folder for package vm"),
        add("--kit", type=folder, metavar="DIR", help="put the tests of your runtime here"),
        add("--prefix", metavar="TEXT", help="start each file's name with this"),
        add(
            "--rename",
            type=renaming,
            action="append",
            default=[],
            metavar="NAME=NEW",
            help="give a declaration another name (repeatable)",
        ),
        add(
            "--use",
            type=usage,
            action="append",
            default=[],
            metavar="NAME[=YOURS]",
            help="leave a declaration out, and use your package's own (repeatable)",
        ),
        parser.add_argument(
            "--diff", action="store_true", help="with --into, print a patch and write nothing"
        ),
    ]


def main(args: argparse.Namespace) -> int:
    try:
        return update(args.into, args)
    except OSError as error:
        if error.filename is None:  # It is a stream's.
            raise
        raise UsageError(f"cannot update {error.filename}: {error.strerror}") from None


def update(root: Path, args: argparse.Namespace) -> int:
    if is_interrupted(root):
        if args.diff:
            raise UsageError(f"a run in {root} was interrupted; finish it by leaving out --diff")
        finish(root)
        print("Finished the run that was interrupted.")

    saved = read_saved(root)
    given = {name: getattr(args, name) for name in ("layer", "objects", "vm", "kit", "prefix")}
    options = {name: value for name, value in given.items() if value is not None}
    choices = saved.choices.updated(options, args.rename, args.use)
    tree = read_tree(root, choices.folders)
    library = make_library(choices, tree)
    if unknown := choices.names.keys() - saved.choices.names.keys() - library.names:
        raise UsageError(f"this layer declares no {listing(sorted(unknown), 'or')}")
    placing = place_files(tree, saved, choices, library)
    if found := list(collisions(tree, choices, library, placing)):
        complain("\n".join(["nothing was written, since these collide:", *found]))
        return 1

    writer = f"genmirror {version('genmirror')} for CPython {pin.VERSION}"
    plan = make_plan(tree, saved, placing, Saved(writer, choices, placing.bases), args.force)
    # The contracts come first, since a run that only finishes this one could not repeat them.
    for contract in plan.contracts:
        print(contract, file=sys.stderr if args.diff else sys.stdout, flush=True)
    if args.diff:
        for change in plan.changes:
            sys.stdout.buffer.write(b"".join(change.diff(root)))
    else:
        write_changes(root, plan.changes)
        print(summary(plan, saved, choices), flush=True)
    complain(*plan.problems)
    return 1 if plan.problems or plan.lacks_runtime else 0


def summary(plan: Plan, saved: Saved, choices: Choices) -> str:
    root = plan.tree.root.resolve()
    changed = sum(not change.path.startswith(FOLDER) for change in plan.changes)
    if not saved.bases:
        skeleton = listing(map(choices.path, SKELETON))
        added = f"Added {count(changed, 'file')} to {root}."
        return f"{added} Fill in {skeleton}, and commit {FOLDER} with them."
    if not changed:
        return f"{root} is up to date."
    return f"Changed {count(changed, 'file')} in {root}, which {saved.version} last wrote."
