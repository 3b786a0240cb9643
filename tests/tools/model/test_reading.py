import pytest

from internal.cpython.lines import format_lines, parse_lines
from internal.mirror import Anchor, Invariant, parse_mirror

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


MARKED = '''\
import os

# CPython: Objects/genobject.c:33 Door
class Door:
    """A struct."""

    locked: bool  # C:34
    creaks: bool  # ours: for the tests
    colour: str


# CPython: Objects/genobject.c:37 door_methods
door_methods = [
    Method("open", door_open),  # C:38
]

# CPython: Objects/genobject.c:41 Door_Type
Door_Type = Type(
    tp_name="door",  # C:42
)

# ours: a convenience
def knock():
    return 1


def uncited():
    return 2


# CPython: Objects/genobject.c:6 door_open
def door_open(door):
    # invariant: door is not None  # C:8
    key = None  # ours
    door.locked = False
    door.open = True  # C:14
    # invariant: door.open  # C:15
'''


def test_data_is_cited_and_its_members_are_anchored_by_name():
    mirror = parse_mirror({"objects/door.py": MARKED})
    assert {cited.name: cited.anchors for cited in mirror.cited[:3]} == {
        "Door": (Anchor(7, 7, (34,), "locked"),),
        "door_methods": (Anchor(14, 14, (38,), "open"),),
        "Door_Type": (Anchor(19, 19, (42,), "tp_name"),),
    }
    assert [function.name for function in mirror.functions] == ["door_open"]
    assert mirror.problems == ()


def test_invariants_and_our_own_statements():
    mirror = parse_mirror({"objects/door.py": MARKED})
    (function,) = mirror.functions
    assert function.invariants == (
        Invariant(33, 33, (8,), expression="door is not None"),
        Invariant(37, 37, (15,), expression="door.open"),
    )
    assert function.end == 37
    assert [(ours.lines.start, ours.reason) for ours in mirror.ours] == [
        (8, "for the tests"),
        (23, "a convenience"),
        (34, None),
    ]


def test_what_has_no_mark_is_listed():
    assert [found.line for found in parse_mirror({"objects/door.py": MARKED}).unmarked] == [
        9,
        27,
        35,
    ]
