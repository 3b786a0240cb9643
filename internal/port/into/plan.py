"""Works out what a run changes in a tree, and what the port must then see to. It writes nothing."""

from collections.abc import Set

from attrs import define, field

from internal.errors import UsageError
from internal.port.into import editing
from internal.port.into.library import SKELETON, package_of
from internal.port.into.merging import conflict_lines, has_only_moved, merge
from internal.port.into.placing import Placing
from internal.port.into.saved import Base, Saved
from internal.port.into.tree import Package, Tree, read_text
from internal.port.into.writing import Change
from internal.port.output import spare_name


@define
class Plan:
    tree: Tree
    changes: list[Change] = field(factory=list)
    problems: list[str] = field(factory=list)
    """Conflicts, and edits that have no file to go in."""
    contracts: list[str] = field(factory=list)
    """What is new or different in the runtime."""
    lacks_runtime: bool = False

    def change(self, path: str, text: str | None, source: str = "") -> None:
        if (now := read_text(self.tree.root, path)) != text:
            self.changes.append(Change(path, now, text, source or path))

    def upgrade(self, base: Base, new: Base, force: bool) -> None:
        yours = read_text(self.tree.root, base.path)
        if force:
            text = new.text
        elif yours is None:  # Deleting it is an edit like any other.
            if not has_only_moved(base.text, new.text):
                self.problems.append(f"{base.path} has changed, but you have deleted it")
            return
        elif conflict_lines(yours) and base != new:
            raise UsageError(f"{self.tree.root / base.path} still has a conflict; resolve it first")
        else:
            text = merge(base.text, yours, new.text)
        self.change(new.path, text, base.path)
        if new.path != base.path:
            self.change(base.path, None)
        self.problems += (f"{new.path}:{line}: conflict" for line in conflict_lines(text))

    def retire(self, base: Base) -> None:
        yours = read_text(self.tree.root, base.path)
        if yours not in (None, base.text):
            name = spare_name(self.tree.root, base.path)
            self.change(name, yours, base.path)
            self.problems.append(f"{base.path} has left the library; your changes are in {name}")
        self.change(base.path, None)

    def compare_runtime(
        self, package: Package, brought: Set[str], base: Base, wanted: Base
    ) -> None:
        """What the port has yet to write is listed each time, and a changed contract once.

        `brought` are the names that its `runtime.go` takes with it, if that is moving.
        """
        old, new = editing.declarations(base.text), editing.declarations(wanted.text)
        has = {name for name in {*old, *new} if name in brought or package.declares(name)}
        for name, text in new.items():
            if name not in has:
                news, self.lacks_runtime = "Missing" if name in old else "New", True
            elif old.get(name) != text:
                news = "Changed" if name in old else "New, though you have one of that name,"
            else:
                continue
            self.contracts.append(f"{news} in {package.folder}:\n\n{text}")
        if gone := [name for name in old if name not in new and name in has]:
            self.contracts.append(f"No longer needed in {package.folder}: {', '.join(gone)}\n")


def make_plan(tree: Tree, saved: Saved, placing: Placing, wanted: Saved, force: bool) -> Plan:
    plan = Plan(tree)
    for file, new in placing.after.items():
        if file in placing.before:
            plan.upgrade(placing.before[file], new, force)
        else:
            plan.change(new.path, new.text)
    for file in sorted(placing.before.keys() - placing.after.keys()):
        plan.retire(placing.before[file])
    for file in sorted(saved.bases.keys() & SKELETON):
        old, new, moved = saved.bases[file], wanted.bases[file], placing.after.get(file)
        if moved != new:
            brought = editing.declared(moved.text if moved else "")
            plan.compare_runtime(tree.packages[package_of(file)], brought, old, new)
    for path, text in wanted.files().items():
        plan.change(path, text)
    return plan
