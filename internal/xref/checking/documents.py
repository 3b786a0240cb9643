"""The tables in `go.mod.md` and the docs. Each stands between two markers:

<!-- generated: functions -->
<!-- end generated -->
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

from internal import pin
from internal.errors import UsageError
from internal.files import replace_file
from internal.xref.anchors import Problem
from internal.xref.checking.rules import summarize
from internal.xref.index import GENOBJECT, Kind, permalink
from internal.xref.lookup import borrowed
from internal.xref.table import Entry, Table

DOCUMENTS = {
    "go.mod.md": ("pin", "documented"),
    "docs/correspondence.md": ("summary", "functions", "opcodes", "supporting", "excuses"),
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
            code(entry.go.actual)
            + (f" ({entry.go.note})" if entry.symbol.kind is Kind.USE and entry.go.note else ""),
        )
        for entry in table.entries + borrowed(table)
        if entry.go.documented
    ]
    return markdown(("C", "gopy's documentation", "genmirror", "gopy's code"), rows)


def entries_table(entries: Iterable[Entry]) -> str:
    """Links name no line of ours, so that editing the mirror seldom makes a table stale."""
    rows = []
    for entry in entries:
        links = [
            f"[`{function.dotted if number else entry.python}`](../{function.path})"
            for number, function in enumerate(entry.functions)
        ]
        lines = f"{entry.symbol.start}-{entry.symbol.end}"
        rows.append((c_link(entry), lines, ", ".join(links) or "none", code(entry.go.actual)))
    return markdown(("C", "Lines", "genmirror", "gopy's code"), rows)


def supporting_table(table: Table) -> str:
    rows = [
        (
            c_link(entry),
            code(entry.symbol.file),
            f"[`{entry.python}`](../{entry.functions[0].path})",
        )
        for entry in table.supporting
    ]
    return markdown(("C", "File", "genmirror"), rows)


def excuses_table(table: Table) -> str:
    rows = [(c_link(entry), entry.reason) for entry in table.entries if entry.reason]
    rows += [
        (f"[line {line}]({permalink(GENOBJECT, line)})", reason)
        for line, reason in sorted(table.excuses.lines.items())
    ]
    return markdown(("C", "Why it has no mirror"), rows)


BLOCKS: dict[str, Callable[[Table], str]] = {
    "pin": pin_table,
    "documented": documented_table,
    "summary": lambda table: f"{summarize(table)}.\n",
    "functions": lambda table: entries_table(map(table.entry, table.index.functions)),
    "opcodes": lambda table: entries_table(map(table.entry, table.index.opcodes)),
    "supporting": supporting_table,
    "excuses": excuses_table,
}
