"""When the C moves, a port's anchors go stale with its citations, and are fixed with them."""

import json
import re

import pytest

from genmirror.main import main
from internal.audit.fixing import fixed_sources

ANCHORS = r"(?<=// C:)\d+(-\d+)?(, \d+(-\d+)?)*"
CITATIONS = r"(?<=\.[ch]:)\d+(?= \w+$)"
BY_HAND = """package p

// CPython: Objects/genobject.c:336 gen_close_iter
func closeIter() {
	if isGen(yf) { // C:340
		retval = close(yf) // C:341-343
	} else { // C:345
		lookUp() // C:347, 349
	}
	return nil // C:359  all is well
}
"""


def shifted(text, by, patterns=(ANCHORS, CITATIONS)):
    def shift(match):
        return re.sub(r"\d+", lambda number: str(int(number[0]) + by), match[0])

    return re.sub("|".join(patterns), shift, text, flags=re.MULTILINE)


def fixed(found):
    sources = {file: file.source for file in found.port.files} | dict(fixed_sources(found))
    return {file.name: source.decode() for file, source in sources.items()}


@pytest.mark.parametrize("by", [-12, -3, -1, 1, 3, 91])
def test_every_anchor_of_the_translation_follows_its_citation(translated, findings, by):
    found = findings({path: shifted(text, by) for path, text in translated.items()})
    assert len(found.anchors) == sum(text.count("// C:") for text in translated.values())
    assert not any(gap.c_lines for gap in found.gaps)
    # A citation with no anchor beneath it is right on any line of its definition.
    bare = tuple(f" {s.name}" for s, (go, *_) in found.port.counterparts.items() if not go.anchors)
    for path, text in fixed(found).items():
        pairs = zip(text.split("\n"), translated[path].split("\n"), strict=True)
        assert [ours for ours, right in pairs if ours != right and not ours.endswith(bare)] == []


@pytest.mark.parametrize("by", [-40, -3, -2, 3, 40])
def test_so_do_those_of_go_that_was_written_by_hand(findings, by):
    text = BY_HAND.replace("} else { // C:345", "} else {")
    assert fixed(findings({"a.go": shifted(text, by)})) == {"a.go": text}


@pytest.mark.parametrize("line", [9, 333, 341, 700])
def test_anchors_stay_when_only_the_citation_was_changed(findings, line):
    found = findings({"a.go": BY_HAND.replace(":336", f":{line}")})
    assert found.anchors == ()
    assert fixed(found) == {"a.go": BY_HAND.replace(":336", ":341") if line == 341 else BY_HAND}


def test_anchors_that_were_left_behind_by_their_citation_are_found(translated, findings):
    text = translated["vm/eval_gen.go"]
    assert fixed(findings({"a.go": shifted(text, -3, [ANCHORS])})) == {"a.go": text}


def test_anchors_to_c_that_is_not_mirrored(findings):
    text = "package p\n// CPython: Python/frame.c:48 take_ownership\nfunc f() {\nf() // C:55\n}\n"
    for stale in shifted(text, -3), text.replace(":48", ":148"):
        assert fixed(findings({"a.go": stale})) == {"a.go": text}


def test_a_mistyped_anchor_is_never_given_a_line_below_1(findings):
    found = findings({"a.go": shifted(BY_HAND, 40).replace("C:399", "C:39")})
    assert fixed(found) == {"a.go": BY_HAND.replace("C:359", "C:39")}
    assert found.anchors[-1].message == "the anchor C:39 is outside gen_close_iter (335-360)"


def test_a_helper_may_cite_any_line_of_its_function(findings):
    helper = "package p\n// genobject.c:{} gen_close\nfunc f() {{\nf() // C:{}\n}}\n"
    lines = range(388, 453)
    found = findings({"a.go": "".join(helper.format(n, n) for n in lines)})
    assert found.flagged == [] and not any(wrong.anchor.fix for wrong in found.anchors)


def test_the_command_reports_fixes_and_then_passes(write, capsys):
    path = write({"a.go": shifted(BY_HAND, -3)}) / "a.go"
    assert main(["audit", str(path)]) == 1
    output = capsys.readouterr().out
    assert f"{path}:5: 5 anchors of gen_close_iter went stale: the C moved by +3\n" in output
    assert output.endswith(": 6 wrong, of which --fix corrects 6.\n")

    assert main(["audit", "--fix", "--format", "json", str(path)]) == 0
    assert json.loads(capsys.readouterr().out)["stray_anchors"][1] == {
        "file": "a.go",
        "line": 6,
        "c_file": "Objects/genobject.c",
        "c_line": 338,
        "message": "the anchor C:338-340 has moved to C:341-343",
        "fix": "341-343",
        "fixed": True,
    }
    assert path.read_text() == BY_HAND and main(["audit", str(path)]) == 0


def test_a_change_within_a_function_still_fails_after_the_fix(write, capsys):
    path = write({"a.go": shifted(BY_HAND.replace("C:359", "C:357"), -3)}) / "a.go"
    assert main(["audit", "--fix", str(path)]) == 1
    assert ":10: the anchor C:354 has moved to C:357, which is on a line with no code" in (
        capsys.readouterr().out
    )
    assert path.read_text() == BY_HAND.replace("C:359", "C:357")
    assert main(["audit", str(path)]) == 1


def test_lines_added_within_a_function_are_noticed_and_not_guessed_at(translated, findings):
    top, line, rest = translated["objects/generator.go"].partition(" // C:428\n")
    rest, end, below = rest.partition("\n}\n")
    found = findings({"a.go": top + line + shifted(rest, -2) + end + below})
    assert {wrong.symbol.name for wrong in found.anchors} == {"gen_close"}
    assert not any(wrong.anchor.fix for wrong in found.anchors)
    assert found.anchors[0].message.endswith("is stale, with those below it: they fit the C at +2")


def test_a_write_that_fails_changes_neither_citation_nor_anchor(write, monkeypatch, capsys):
    def full_disk(descriptor):
        raise OSError(28, "No space left on device")

    root = write({"a.go": shifted(BY_HAND, -3)})
    monkeypatch.setattr("os.fsync", full_disk)
    assert main(["audit", "--fix", str(root)]) == 2
    assert [path.read_text() for path in root.iterdir()] == [shifted(BY_HAND, -3)]
    assert capsys.readouterr().out.endswith(": 6 wrong, of which --fix corrects 6.\n")
