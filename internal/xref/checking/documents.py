"""The tables in `go.mod.md` and the docs. Each stands between two markers:

<!-- generated: functions -->
<!-- end generated -->
"""

import re
from collections.abc import Iterable, Iterator, Sequence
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

BLOCK = "(?s)(?<=<!-- generated: {} -->\n).*?(?=<!-- end generated -->)"


def stale_tables(table: Table, root: Path) -> Iterator[Problem]:
    for path, tables in DOCUMENTS.items():
        text = read(root, path)
        for name, fresh in tables(table).items():
            if not (block := re.search(BLOCK.format(name), text)):
                yield Problem(path, 1, f"the markers of the generated table '{name}' are missing")
            elif block[0] != fresh:
                line = text.count("\n", 0, block.start())
                yield Problem(path, line, f"'{name}' is stale: run 'genmirror xref tables'")


def write_tables(table: Table, root: Path) -> Iterator[str]:
    """Bring every table up to date, and give the documents that changed."""
    for path, tables in DOCUMENTS.items():
        text = old = read(root, path)
        for name, fresh in tables(table).items():
            if block := re.search(BLOCK.format(name), text):
                text = text[: block.start()] + fresh + text[block.end() :]
        if text != old:
            replace_file(root / path, text.encode())
            yield path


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


def module_tables(table: Table) -> dict[str, str]:
    files = [
        (f"[`{file.path}`]({permalink(file.path, 1)})", f"{file.line_count:,}", code(file.sha256))
        for file in table.index.files.values()
    ]
    names = [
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
    return {
        "pin": markdown((f"File at {pin.TAG}", "Lines", "SHA-256"), files),
        "documented": markdown(("C", "gopy's documentation", "Python", "Go", "gopy's code"), names),
    }


def translated(dotted: str) -> str:
    """The name and file that `genmirror port` gives to something of the mirror's."""
    name = dotted.rpartition(".")[2]
    found = (
        file.definitions[name] for file in load_translation().files if name in file.definitions
    )
    return next((f"`{definition.name}` in `{definition.path}`" for definition in found), "none")


def manual_tables(table: Table) -> dict[str, str]:
    genobject, elsewhere, host, excuses = (list[Sequence[str]]() for _ in range(4))
    for entry in table.entries:
        place = entry.symbol.location.rpartition("/")[2]
        # Links name no line of ours, so that editing the mirror seldom makes a table stale.
        links = ", ".join(
            f"[`{cited.dotted if number else entry.python}`](../{cited.path})"
            for number, cited in enumerate(entry.mirrors)
        )
        if entry.mirrors:
            rows = genobject if entry.symbol.file == GENOBJECT else elsewhere
            rows.append((c_link(entry), place, links, code(entry.go.actual)))
        elif note := table.host_note(entry.symbol):
            host.append((c_link(entry), place, note))
        else:
            excuses.append((c_link(entry), str(entry.reason)))
    for file, lines, why in table.excuses.statements:
        name = f"{file.rpartition('/')[2]}:{format_lines(lines)}"
        excuses.append((f"[{name}]({permalink(file, lines[0])})", why))
    departures = [(code(found.function), found.why) for found in load_rules().departures]
    return {
        "summary": f"{summarize(table)}\n",
        "genobject": markdown(("C", "Place", "genmirror", "gopy's code"), genobject),
        "elsewhere": markdown(("C", "Place", "genmirror", "gopy's code"), elsewhere),
        "host": markdown(("C", "Place", "What it does"), host),
        "assumptions": markdown(("Name", "Assumption"), load_rules().assumptions.items()),
        "departures": markdown(("In", "What differs"), departures),
        "excuses": markdown(("C", "Why the mirror leaves it out"), excuses),
    }


DOCUMENTS = {"go.mod.md": module_tables, "docs/correspondence.md": manual_tables}
