"""The tables in `go.mod.md` and the docs. Each stands between two markers:

<!-- generated: functions -->
<!-- end generated -->
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from internal import pin
from internal.cpython.index import GENOBJECT, Kind, permalink
from internal.cpython.lines import format_lines
from internal.errors import UsageError
from internal.files import replace_file
from internal.gogen.translation import load_translation
from internal.mirror import Problem
from internal.mirror.table import Entry, Table
from internal.xref.checking.account import summarize
from internal.xref.proof.rules import load_rules
from internal.xref.terms import borrowed

DOCUMENTS = {
    "go.mod.md": ("pin", "documented"),
    "docs/correspondence.md": (
        "summary",
        "genobject",
        "elsewhere",
        "host",
        "assumptions",
        "departures",
        "excuses",
    ),
}
BLOCK = re.compile(r"<!-- generated: (\w+) -->\n(.*?)<!-- end generated -->", re.DOTALL)


def stale_tables(table: Table, root: Path) -> Iterator[Problem]:
    for path, names in DOCUMENTS.items():
        text = read(root, path)
        blocks = {match[1]: match for match in BLOCK.finditer(text)}
        for name in names:
            if name not in blocks:
                yield Problem(path, 1, f"the markers of the generated table '{name}' are missing")
            elif blocks[name][2] != BLOCKS[name](table):
                line = text.count("\n", 0, blocks[name].start()) + 1
                yield Problem(path, line, f"'{name}' is stale: run 'genmirror xref tables'")


def write_tables(table: Table, root: Path) -> list[str]:
    """Bring every table up to date, and return the documents that changed."""

    def refill(match: re.Match[str]) -> str:
        content = BLOCKS[match[1]](table) if match[1] in BLOCKS else match[2]
        return f"<!-- generated: {match[1]} -->\n{content}<!-- end generated -->"

    changed = []
    for path in DOCUMENTS:
        text = read(root, path)
        if (fresh := BLOCK.sub(refill, text)) != text:
            replace_file(root / path, fresh.encode())
            changed.append(path)
    return changed


def read(root: Path, path: str) -> str:
    try:
        return (root / path).read_text(encoding="utf-8")
    except OSError as error:
        raise UsageError(f"cannot read {root / path}: {error.strerror}") from None


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return "".join(f"| {' | '.join(cells)} |\n" for cells in lines)


def code(name: str | None) -> str:
    return f"`{name}`" if name else "none"


def c_link(entry: Entry) -> str:
    return f"[`{entry.symbol.name}`]({entry.symbol.permalink})"


def pin_table(table: Table) -> str:
    rows = [
        (
            f"[`{file.path}`]({permalink(file.path, 1)})",
            f"{file.line_count:,}",
            code(file.sha256),
        )
        for file in table.index.files.values()
    ]
    return markdown((f"File at {pin.TAG}", "Lines", "SHA-256"), rows)


def documented_table(table: Table) -> str:
    rows = [
        (
            c_link(entry),
            code(entry.go.documented),
            code(entry.python),
            translated(entry.python or ""),
            code(entry.go.actual)
            + (f" ({entry.go.note})" if entry.symbol.kind is Kind.USE and entry.go.note else ""),
        )
        for entry in table.entries + borrowed(table)
        if entry.go.documented
    ]
    return markdown(("C", "gopy's documentation", "Python", "Go", "gopy's code"), rows)


def translated(dotted: str) -> str:
    """The name and file that `genmirror port` gives to something of the mirror's."""
    name = dotted.rpartition(".")[2]
    found = (
        file.definitions[name] for file in load_translation().files if name in file.definitions
    )
    return next((f"`{definition.name}` in `{definition.path}`" for definition in found), "none")


def mirrored_table(entries: Iterable[Entry]) -> str:
    """Links name no line of ours, so that editing the mirror seldom makes a table stale."""
    rows = []
    for entry in (entry for entry in entries if entry.mirrors):
        links = [
            f"[`{cited.dotted if number else entry.python}`](../{cited.path})"
            for number, cited in enumerate(entry.mirrors)
        ]
        rows.append((c_link(entry), place(entry), ", ".join(links), code(entry.go.actual)))
    return markdown(("C", "Place", "genmirror", "gopy's code"), rows)


def place(entry: Entry) -> str:
    return entry.symbol.location.rpartition("/")[2]


def host_table(table: Table) -> str:
    notes = ((entry, table.host_note(entry.symbol)) for entry in table.entries)
    rows = [(c_link(entry), place(entry), note) for entry, note in notes if note]
    return markdown(("C", "Place", "What it does"), rows)


def excuses_table(table: Table) -> str:
    excuses = table.excuses
    rows = [(c_link(e), str(e.reason)) for e in table.entries if e.symbol.name in excuses.functions]
    for file, lines, why in excuses.statements:
        name = f"{file.rpartition('/')[2]}:{format_lines(lines)}"
        rows.append((f"[{name}]({permalink(file, lines[0])})", why))
    return markdown(("C", "Why the mirror leaves it out"), rows)


BLOCKS: dict[str, Callable[[Table], str]] = {
    "pin": pin_table,
    "documented": documented_table,
    "summary": lambda table: f"{summarize(table)}\n",
    "genobject": lambda t: mirrored_table(e for e in t.entries if e.symbol.file == GENOBJECT),
    "elsewhere": lambda t: mirrored_table(e for e in t.entries if e.symbol.file != GENOBJECT),
    "host": host_table,
    "assumptions": lambda _: markdown(("Name", "Assumption"), load_rules().assumptions.items()),
    "departures": lambda _: markdown(
        ("In", "What differs"), [(code(d.function), d.why) for d in load_rules().departures]
    ),
    "excuses": excuses_table,
}
