import pytest

from internal.xref.anchors import Anchor, format_lines, parse_lines, parse_mirror

SOURCE = '''\
class Door:
    # CPython: Objects/genobject.c:6 door_open
    @staticmethod
    def open(door):
        """First
        paragraph.

        Second.
        """
        text = "# C:1"
        if (  # C:9-10, 12
            door.locked
        ):
            call(  # type: ignore[misc]  # C:11
                text,
            )
        elif door.stuck:  # C:13
            try:
                push()
            except OSError:  # C:14
                pass
'''


def test_a_cited_function_and_its_statements():
    mirror = parse_mirror({"objects/door.py": SOURCE, "objects/other.py": "x = 1\n"})
    (function,) = mirror.functions
    assert (function.dotted, function.summary) == ("objects.door.Door.open", "First paragraph.")
    assert (function.start, function.line, function.intro_end, function.end) == (2, 4, 9, 21)
    assert function.anchors == (
        Anchor(11, 12, (9, 10, 12)),
        Anchor(14, 16, (11,)),
        Anchor(17, 17, (13,)),
        Anchor(20, 20, (14,)),
    )
    assert mirror.problems == ()
    assert mirror.at("Objects/genobject.c", 12) == [(function, function.anchors[0])]
    assert mirror.at("Python/ceval.c", 12) == []


@pytest.mark.parametrize("text", ["7", "1-3", "1-3, 7", "1, 3, 5-6"])
def test_runs_of_lines_read_back_as_written(text):
    assert format_lines(parse_lines(text)) == text
