"""The runtime as a port first gets it: each contract, above a body for the port to write."""

import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from internal.gogen.layout import block, line, render
from internal.gogen.runtime import stand_in, supplied
from internal.gogen.symbols import Role
from internal.gogen.translation import Translation
from internal.mirror import PACKAGES
from internal.port.into.editing import declarations, mentioned
from internal.port.module import hand_written

ABOUT = """\
// This file is all that the translated generators need from this interpreter in
// package {package}. `genmirror port` wrote it once, and never changes it.
//
// An error is returned where the C leaves it pending, and is one reference to its
// exception. A port that counts nothing can ignore what is said of references.
"""
DEFAULTS = {
    "DoMonitorExc": "return err",
    "EvalNoToolsForUnwind": "return true",
    "GetBaseCodeUnit": 'return "", 0',
    "GetFrameInfo": "return nil",
    "GetWarningsAttr": "return nil, nil",
    "HandlePending": "return nil",
    "ObjectCallFinalizerFromDealloc": "return false",
    "ObjectClearWeakRefs": "",
    "SysAudit": "return nil",
}
"""The bodies that will do until a port has the feature."""
NOTES = {
    "ExcGeneratorExit": "\n// GeneratorExit copies it at start-up. If you set it later, set both."
}
COUNTED = re.compile(r"\tif Memory != nil.*\n.*\n\t}\n")
REST_OF_REFERENCES = "// The rest is written in terms of the functions above.\n"


def own_go(name: str) -> str:
    return (Path(__file__).with_name("go") / name).read_text(encoding="utf-8")


def generated(translation: Translation, package: str) -> Iterator[tuple[str, str]]:
    program, prose = translation.program, translation.prose
    for value in supplied(program, package, Role.VALUE):
        name = program.go_name(value)
        yield name, f"// {name} is the C's {value.name}.{NOTES.get(name, '')}\nvar {name} Object\n"
    for role in (Role.CLASS, Role.FUNCTION):
        for symbol in supplied(program, package, role):
            name = program.go_name(symbol)
            if role is Role.CLASS:
                lines = stand_in(program, symbol)
            else:
                body = DEFAULTS.get(name, 'panic("not implemented")')
                heading = f"func {name}{program.signature(symbol, package)} {{"
                lines = block(heading, [line(body)] if body else [])
            yield name, "\n".join(render([*prose.paragraphs(prose.doc(symbol)), *lines])) + "\n"


def halves_of_references() -> tuple[str, str]:
    """What a port that counts references writes for itself, and what is written in terms of it."""
    files = (hand_written(f"objects/{name}.go") for name in ("counting", "references"))
    firsts, rests = zip(*(text.split(REST_OF_REFERENCES) for text in files), strict=True)
    return firsts[0] + firsts[1].partition("package objects\n")[2], "".join(reversed(rests))


def memory_functions(own_frames: bool) -> Mapping[str, str]:
    """Those first functions, as they are when nothing is counted."""
    text = COUNTED.sub("", halves_of_references()[0])
    return declarations(text.replace("*Frame", "FrameRef") if own_frames else text)


def skeleton_files(
    translation: Translation, library: Iterable[str], left_out: Iterable[str]
) -> dict[str, str]:
    """Each package's `runtime.go`, with only what the library's files lead to."""
    own_frames = bool(translation.program.handles)
    offered = {package: dict(generated(translation, package)) for package in PACKAGES}
    offered["objects"] = {
        **declarations(own_go("types.go")),
        **offered["objects"],
        **memory_functions(own_frames),
        **declarations(hand_written("objects/optional.go")),
    }
    for name, text in declarations(own_go("own_frames.go")).items() if own_frames else ():
        offered["vm" if name in offered["vm"] else "objects"][name] = text

    everything = offered["objects"] | offered["vm"]
    needed: set[str] = set()
    texts = list(library)
    while texts:
        found = (mentioned(texts.pop()) & everything.keys()) - needed - set(left_out)
        needed |= found
        texts += (everything[name] for name in found)

    files = {}
    for package, parts in offered.items():
        kept = [text for name, text in parts.items() if name in needed]
        kept.sort(key=lambda text: "\ntype " not in text)
        heading = f"{ABOUT.format(package=package)}\npackage {package}\n"
        files[f"{package}/runtime.go"] = "\n".join([heading, *kept])
    return files
