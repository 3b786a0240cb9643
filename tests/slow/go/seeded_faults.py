"""Seeds faults in the translated Go, one at a time, and lists those that the replay misses.

    python -m tests.slow.go.seeded_faults

Recordings say nothing of memory or of invariants, so those statements are left alone.
All faults are compiled in at once, each behind a switch, so the Go is built only once.
"""

import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import tree_sitter_go
from attrs import frozen
from tree_sitter import Language, Parser

from internal.gogen.translation import load_translation

SUPPORT = Path(__file__).with_name("faults")
UNRECORDED = re.compile(
    rb"(objects\.)?(invariant|Incref|Decref\((?!Frame)|ErrClear|Visit|ObjectGCDel|FrameTraverse"
    rb"|LinkFrameObject|ThreadStatePopFrame)|func \w+Traverse"
)


@frozen
class Fault:
    kind: str
    place: str
    change: str


def walk(node):
    if not UNRECORDED.match(node.text):
        yield node
        for child in node.named_children:
            yield from walk(child)


class Seeder:
    def __init__(self):
        self.faults = []

    def seed(self, path, source):
        """The file's text, with its faults."""
        self.path, self.insertions = path, []
        self.prefix = "" if path.startswith("objects/") else "objects."
        root = Parser(Language(tree_sitter_go.language())).parse(source).root_node
        for function in root.named_children:
            name = function.child_by_field_name("name")
            if (
                function.type in ("function_declaration", "method_declaration")
                and name.text != b"init"
            ):
                for node in walk(function):
                    self.visit(node)
        for at, _, text in sorted(self.insertions, reverse=True):
            source = source[:at] + text.encode() + source[at:]
        return source

    def wrap(self, node, kind, change, before, after):
        """Put text around a node, with a new fault's number for each `#`."""
        code = " ".join(re.sub(r"// (C:|ours).*", "", node.text.decode()).split())
        number = len(self.faults)
        self.faults.append(
            Fault(kind, f"{self.path}:{node.start_point.row + 1}", f"{change}: {code}")
        )
        before, after = (
            t.replace("#", str(number)).replace("@", self.prefix) for t in (before, after)
        )
        self.insertions += (node.start_byte, number, before), (node.end_byte, -number, after)

    def force(self, node, kind, value):
        self.wrap(node, kind, f"always {value}", f"@Force(#, {value}, ", ")")

    def visit(self, node):
        is_statement = node.parent.type == "statement_list"
        match node.type:
            case "if_statement" | "for_statement":
                condition = node.child_by_field_name("condition") or node.named_children[0]
                self.force(condition, "branch", "true")
                self.force(condition, "branch", "false")
            case "binary_expression":
                operator = node.child_by_field_name("operator").type
                for side in ("left", "right") if operator in ("&&", "||") else ():
                    operand = node.child_by_field_name(side)
                    self.force(operand, "part of a condition", str(operator == "&&").lower())
            case "assignment_statement" | "inc_statement" if is_statement:
                self.wrap(node, "assignment", "left out", "if !@Fault(#) { ", " }")
            case "expression_statement":
                self.wrap(node, "call", "left out", "if !@Fault(#) { ", " }")
            case "short_var_declaration" if is_statement:
                for variable in node.child_by_field_name("left").named_children:
                    if (name := variable.text.decode()) != "_":
                        self.wrap(node, "assignment", f"{name} lost", "", f"; @Lose(#, &{name})")


def missed_faults(module):
    """All the faults, and those that no recorded call catches. This spoils the module."""
    seeder = Seeder()
    for path in [*(file.path for file in load_translation().files), "objects/kinds.go"]:
        (module / path).write_bytes(seeder.seed(path, (module / path).read_bytes()))
    shutil.copyfile(SUPPORT / "fault.go", module / "objects/fault.go")
    shutil.copyfile(SUPPORT / "faults_test.go", module / "replay/faults_test.go")
    command = ["go", "test", "-vet=off", "-v", "-run", "TestFaults", "./replay"]
    run = subprocess.run(command, cwd=module, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
    caught = {int(number) for number in re.findall(r"^caught (\d+)", run.stdout, re.MULTILINE)}
    return seeder.faults, [fault for n, fault in enumerate(seeder.faults) if n not in caught]


def main():
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "genmirror", "port", "-o", folder], check=True)
        faults, missed = missed_faults(Path(folder))
    for fault in missed:
        print(f"{fault.place:34}{fault.change}")
    misses = Counter(fault.kind for fault in missed)
    for kind, total in Counter(fault.kind for fault in faults).items():
        print(f"{kind}: {total - misses[kind]} of {total} caught")
    print(f"all: {len(faults) - len(missed)} of {len(faults)} caught")


if __name__ == "__main__":
    main()
