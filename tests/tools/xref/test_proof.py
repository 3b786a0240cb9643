"""The proof's engine, on pairs that are written for it."""

import json
import re
import tomllib

import pytest

from internal.mirror import ROOT, load_mirror, read_texts, runtime_paths
from internal.xref.proof.primitives import PRIMITIVES
from internal.xref.proof.prover import Prover
from internal.xref.proof.record import Record
from internal.xref.proof.report import report
from internal.xref.proof.rules import LOOP_BOUND, RULES_PATH, Departure, load_rules
from tests.support.trees import write
from tests.tools.xref import pairs
from tests.tools.xref.seeded_faults import Campaign, faults

RENAMING = "from runtime import PyObject_GC_Del as PyObject_ClearWeakRefs\n"


def replaced(text, change):
    assert change is None or change[0] in text
    return text.replace(*change, 1) if change else text


def changed(python=None, c=None, **options):
    return pairs.program(replaced(pairs.C, c), replaced(pairs.PYTHON, python), **options)


def failures(program):
    verdicts = Prover(program).prove_all()
    return {v.name: v.obstacle or v.status for v in verdicts if v.status != "proved"}


def test_a_faithful_mirror_is_proved_and_says_what_it_assumes():
    verdicts = {verdict.name: verdict for verdict in Prover(pairs.program()).prove_all()}
    assert len(verdicts) == 9
    assert {verdict.status for verdict in verdicts.values()} == {"proved"}
    assert verdicts["door_knock"].assumptions == {"no None"}
    assert verdicts["door_rattle"].assumptions == {"short loops"}
    assert verdicts["door_rattle"].cases == 2 * (LOOP_BOUND + 1)


def test_a_difference_shows_both_lines_and_its_conditions():
    program = changed(("door.state = OPEN", "door.state = SHUT"))
    shown = "\n".join(report(program, Prover(program).prove_all(["door_knock"]), lists_all=True))
    assert re.match(
        r"""door_knock: different
  The C sets door.state to OPEN
    Objects/genobject.c:25: door->state = OPEN;
  The mirror sets door.state to SHUT
    objects/toy.py:\d+: door.state = SHUT
  When
    door.state < SHUT
""",
        shown,
    ), shown
    assert "    door.bell != 0\n" in shown and "0 of 1 proved" in shown


def test_the_conditions_stop_where_the_difference_is():
    verdict = Prover(changed(("door.state = AJAR", "door.state = SHUT"))).prove("door_knock")
    assert verdict.difference.conditions[-1] == "door.bell != 0"


def test_every_seeded_fault_is_caught_unless_it_changes_nothing():
    program = pairs.program()
    campaign, seeded = Campaign(program), [*faults(program)]
    assert len(seeded) > 130 and len({fault.kind for fault in seeded}) == 10
    survivors = [fault for fault in seeded if campaign.status(fault) == "proved"]
    assert {(fault.name, fault.change[:48]) for fault in survivors} == {
        # Beside an error, None and NULL are the same.
        ("door_knock", "None -> NULL in return (None, PyErr_SetString(Py"),
        ("refused", "None -> NULL in return (None, err)"),
        # No other code runs between these, and neither reads what the other writes.
        ("door_knock", "if IS_SHUT(door.state) and door.flags & HEAVY =="),
        ("door_knock", "if bell is None: <-> Py_INCREF(bell)"),
        ("door_knock", "Py_INCREF(bell) <-> door.state = AJAR"),
        ("door_rattle", "PyObject_ClearWeakRefs(door) <-> i += 1"),
        ("SWAP_OUT", "_PyFrame_StackPush(frame, items) <-> frame.next_"),
    }


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("door_knock", ("door->state = OPEN;", "door->state = door->flags ? OPEN : AJAR;")),
        # NULL with no error can come back, and the mirror's caller looks only at the error.
        ("door_enter", ("Py_RETURN_NONE;", "return NULL;")),
        # An error is left pending beside a result.
        ("door_enter", ("PyErr_Clear();", "")),
        # The status says that all is well, with an error pending.
        ("door_enter", ("return -1;", "return 0;")),
        # An inner variable hides the one that is returned.
        ("door_knock", ("PyObject *answer = PyObject_CallOneArg(bell, visitor);",
         "PyObject *answer = NULL; { PyObject *answer = PyObject_CallOneArg(bell, visitor); }")),
        ("door_methods", ("METH_O", "METH_NOARGS")),
        ("Door_Type", (".tp_methods", ".tp_repr = door_knock, .tp_methods")),
        ("IS_SHUT", ("LOCKED = 5", "STUCK, LOCKED = 5")),
        # Only the C goes round a loop more often than the bound.
        ("door_rattle", ("    Py_CLEAR(", "while (door->flags == 9) {} Py_CLEAR(")),
    ],
)  # fmt: skip
def test_a_change_to_the_c_is_a_difference(name, change):
    assert failures(changed(c=change))[name] == "different"


def test_a_macro_is_read_to_its_last_line():
    assert failures(changed(c=("HEAVY 0x4\n", "HEAVY 0x4 \\\n + 1\n")))["HEAVY"] == "different"


@pytest.mark.parametrize(
    "change",
    [
        ("(bell, visitor)", "(bell, visitor, 0)"),
        ("(bell, visitor)", "(bell, visitor, False)"),
        ("    del bell", "    door.f_executable = None\n    del bell"),
    ],
)
def test_only_null_is_null_and_every_store_counts(change):
    assert failures(changed(change)) == {"door_knock": "different"}


@pytest.mark.parametrize("test", ["o == NULL", "o == 0", "o is False", "o is 0"])
def test_an_object_is_compared_only_by_identity(test):
    c = "static int f(PyObject *o) { return o == NULL; }"
    python = "def f(o: object) -> bool:\n    return {}"
    assert failures(pairs.program(c, python.format("o is NULL"))) == {}
    assert failures(pairs.program(c, python.format(test))) == {"f": f"cannot handle `{test}`"}


def test_a_frame_knows_its_generator_while_it_is_on_the_stack():
    c = """static void f(PyThreadState *tstate, Gen *gen) {
        tstate->current_frame = &gen->gi_iframe;
        PyObject_ClearWeakRefs(gen);
        gen->gi_iframe.previous = NULL;
    }"""
    python = """def f(tstate: ThreadState, gen: Gen) -> None:
        tstate.current_frame = gen.gi_iframe
        {}
        PyObject_ClearWeakRefs(gen)
        gen.gi_iframe.previous = NO_FRAME
        {}"""
    link, unlink = "gen.gi_iframe.generator = gen", "gen.gi_iframe.generator = NULL"
    assert failures(pairs.program(c, python.format(link, unlink))) == {}
    for wrong in (("pass", unlink), (link, "pass"), ("pass", link), (f"{link}; {unlink}", "pass")):
        assert failures(pairs.program(c, python.format(*wrong))) == {"f": "different"}


def test_a_narrow_type_is_an_assumption():
    program = changed(c=("i < times", "i < (uint8_t)times"))
    assert "64 bits" in Prover(program).prove("door_rattle").assumptions


def test_a_call_may_change_any_field():
    c = "static int f(Door *door) { PyObject_ClearWeakRefs(door); return door->flags; }"
    python = "def f(door: Door) -> int:\n    {}\n    {}\n    return flags"
    call, read = "PyObject_ClearWeakRefs(door)", "flags = door.flags"
    assert failures(pairs.program(c, python.format(call, read))) == {}
    assert failures(pairs.program(c, python.format(read, call))) == {"f": "different"}


def test_an_index_must_be_checked_before_it_is_used():
    c = """static PyObject *f(PyObject *args) {
        if (PyTuple_GET_SIZE(args) < 1) { return NULL; }
        return args[0];
    }"""
    python = "def f(*args: object) -> Borrowed[object]:\n    {}\n    {}\n    return first"
    check, use = "if len(args) < 1: return NULL", "first = args[0]"
    assert failures(pairs.program(c, python.format(check, use))) == {}
    assert failures(pairs.program(c, python.format(use, check))) == {"f": "different"}


def test_two_objects_may_be_one():
    c = "static int f(Door *a, Door *b) { a->flags = 1; b->flags = 2; return a->flags; }"
    python = "def f(a: Door, b: Door) -> int:\n    a.flags = 1\n    b.flags = 2\n    return {}"
    assert failures(pairs.program(c, python.format("a.flags"))) == {}
    assert failures(pairs.program(c, python.format("1"))) == {"f": "different"}


def test_a_function_that_calls_itself_is_followed_to_all_of_its_endings():
    c = """
        static int f(Door *door) {
            if (!door->next) { return 0; }
            if (f(door->next) == 0) { return 1; }
            return 2;
        }
        static int g(Door *door) { return f(door) == 2; }
    """
    python = "def g(door: Door) -> bool:\n    return f(door) == {}\n\ndef f(door: Door) -> int: ..."
    assert Prover(pairs.program(c, python.format(2))).prove("g").status == "proved"
    assert Prover(pairs.program(c, python.format(3))).prove("g").status == "different"


@pytest.mark.parametrize(
    ("change", "why"),
    [
        ({"c": ("Py_CLEAR(door->guest);", "switch (times) {}")}, "C's switch statement"),
        ({"c": ("Py_CLEAR(door->guest);", "mystery(door);")}, "mystery, which has no rule"),
        ({"c": ("Py_CLEAR(door->guest);", "if (MYSTERY) {}")}, "MYSTERY, which has no rule"),
        ({"c": ("Py_CLEAR(door->guest);", "again: goto again;")}, "a goto that goes backwards"),
        ({"c": ("Py_CLEAR(door->guest);", "times /= 2;")}, "the operator Div"),
        ({"c": ("Py_CLEAR(door->guest);", "static int calls = 0;")}, "outlasts the call"),
        ({"c": ("Py_CLEAR(door->guest);", "times = 010;")}, "`010`"),
        ({"c": ("Py_CLEAR(door->guest);", "#define times 0")}, "#define"),
        ({"c": ("Py_CLEAR(door->guest);", "#if 1\n#endif")}, "`#if 1`"),
        ({"c": ("Py_CLEAR(door->guest);", "_PyObject_GC_TRACK(Py_NewRef(door));")}, "leave out"),
        ({"c": ("Py_CLEAR(door->guest);", "FT_CLEAR_WEAKREFS(door, times++);")}, "leave out"),
        ({"python": ("HEAVY = 4", RENAMING + "HEAVY = 4")}, "more than one"),
        ({"python": ("HEAVY = 4", "hooks.door_rattle = door_knock\nHEAVY = 4")}, "more than one"),
        ({"python": ("HEAVY = 4", "if True: door_rattle = 0\nHEAVY = 4")}, "more than one"),
        ({"python": ("del door.guest", "raise KeyError")}, "`raise KeyError`"),
        ({"python": ("while i < times:", "while times:")}, "not a bool"),
        ({"python": ("HEAVY = 4", "from x import y as door_rattle\nHEAVY = 4")}, "more than one"),
        ({"python": ("i += 1", "i += 1\n        if False: i = 0")}, "no case reaches"),
    ],
)
def test_what_cannot_be_handled_is_unproved(change, why):
    verdict = Prover(changed(**change)).prove("door_rattle")
    assert verdict.status == "unproved" and why in verdict.obstacle


def test_a_departure_covers_only_its_own_branch():
    guard = ("    bell = door.bell\n", "    if door.flags == 9:\n        return None, None\n")
    departs = (guard[0], guard[1] + guard[0])
    listed = [Departure("door_knock", "door.flags == 9", "Nobody is in.")]
    assert failures(changed(departs)) == {"door_knock": "different"}

    program = changed(departs, departures=listed)
    verdict = Prover(program).prove("door_knock")
    assert (verdict.status, verdict.departures) == ("proved", {*listed})
    assert "  door_knock, if door.flags == 9: Nobody is in." in report(program, [verdict], False)

    before = (guard[0], "    if door.flags > 8 and door.flags < 10: del door.guest\n" + departs[1])
    assert failures(changed(before, departures=listed)) == {"door_knock": "different"}


@pytest.fixture
def recorded(tmp_path):
    """Gives the record's problems, for a mirror that has changed since it was proved."""
    program = pairs.program()
    write(tmp_path, read_texts(runtime_paths()))
    Record(program.c.index, program.mirror, tmp_path).update(Prover(program).prove_all())

    def problems(python=None, c=None):
        program = changed(python, c)
        record = Record(program.c.index, program.mirror, tmp_path)
        stale = {problem.message.split()[0] for problem in record.problems()}
        assert stale == {n for n in record.definitions if record.proof_of(n).status != "proved"}
        return stale

    return problems


def test_the_record_notices_code_but_not_comments_or_layout(recorded):
    assert recorded() == set()
    assert recorded(('"""Ring the bell."""', "# Another comment.")) == set()
    assert (
        recorded(("return answer, err", "return (\n        answer,  # it\n        err,\n    )"))
        == set()
    )
    assert recorded(("door.state = OPEN", "door.state = SHUT")) == {"door_knock"}
    assert recorded(("return False, None", "return True, None")) == {"door_enter"}
    assert len(recorded(c=("return -1;", "return -2;"))) == 8


def test_the_record_notices_what_the_proof_takes_from_the_runtime(recorded, tmp_path):
    assert recorded(("HEAVY = 4", RENAMING + "HEAVY = 4")) == {"door_rattle"}
    texts = read_texts(runtime_paths())

    def after(pattern, new):
        changed = {path: re.sub(pattern, new, text) for path, text in texts.items()}
        assert changed != texts
        write(tmp_path, changed)
        return recorded()

    assert after(r"(def _PyFrame_StackPop\(.*) New\[", r"\1 Borrowed[") == {"SWAP_OUT"}
    assert "door_knock" in after(r"(type Result = .*)New\[", r"\1Borrowed[")
    assert after(r"(def _PyFrame_StackPop\(.*\n)", r"\1    pass\n") == set()


def test_no_rule_is_about_a_mirrored_function():
    mirrored = {word for f in load_mirror().functions for word in (f.name, f.c_symbol)}
    data = tomllib.loads(RULES_PATH.read_text(encoding="utf-8"))
    del data["assumptions"], data["departures"]
    named = set(re.findall(r"\w+", json.dumps(data).replace("\\n", " ")))
    # These two are only data: where a macro of the C's jumps to, and a value of `op.code`.
    assert (named | PRIMITIVES) & mirrored == {"start_frame", "RESUME"}


def test_each_assumption_is_defined_and_documented():
    rules, manual = load_rules(), (ROOT / "docs/correspondence.md").read_text(encoding="utf-8")
    text = RULES_PATH.read_text(encoding="utf-8").replace('\\"', '"')
    used = {name for _, name in re.findall(r"""assume\((['"])(.+?)\1[,)]""", text)}
    assert used | {*filter(None, rules.ignored.values())} <= rules.assumptions.keys()
    assert f" {LOOP_BOUND} times" in rules.assumptions["short loops"]
    for name in [*rules.assumptions, *(departure.function for departure in rules.departures)]:
        assert re.search(rf"^\| `?{name}`? \|", manual, re.M), name


def test_the_command_says_how_to_get_the_c(xref):
    status, _, errors = xref("prove")
    assert status == 2 and "the proof needs the C" in errors and "xref fetch" in errors
