"""Each sentence that the viewer can say, and what must hold in the trace for it to be true.

The evidence is read from the plain events, and where it can be, from the lines of C that ran. So it
shares nothing with the replay from which the sentences are made.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from functools import cache, cached_property

from internal.cpython.index import GENOBJECT
from internal.recorder.events import BEGINS_AN_OPERATION, LEAVES_THE_FRAME
from internal.recorder.text import label

FINISHED = "FRAME_COMPLETED", "FRAME_CLEARED"


class Trace:
    """Events that have C lines, and have not been cut short.

    They are indexed, because a scenario that recurses to the limit has over 100,000.
    """

    def __init__(self, events):
        self.events, self.index_by = events, cache(self._index_by)
        self.names = tuple({event["event"] for event in events} - {"c_line", "opcode"})

    def _index_by(self, names, keys):
        found = defaultdict(list)
        for index, event in enumerate(self.events):
            if event["event"] in names:
                found[tuple(map(event.get, keys))].append(index)
        return found

    def indices(self, names, fields):
        """Of the events that have one of these names, and all these fields."""
        return self.index_by(names, tuple(fields))[tuple(fields.values())]

    @cached_property
    def directly_inside(self):
        """For each event, those after it that are one deeper, until one is no deeper than it."""
        found, around = defaultdict(list), []
        for index, event in enumerate(self.events):
            while around and self.events[around[-1]]["depth"] >= event["depth"]:
                around.pop()
            if around and self.events[around[-1]]["depth"] + 1 == event["depth"]:
                found[around[-1]].append(index)
            around.append(index)
        return found


class Step:
    """One event of a trace."""

    def __init__(self, trace, index):
        self.trace, self.index, self.event = trace, index, trace.events[index]

    def __getitem__(self, field):
        return self.event.get(field)

    @property
    def who(self):
        return label(self.event)

    def earlier(self, *names, **fields):
        indices = self.trace.indices(names, fields)
        count = bisect_left(indices, self.index)
        return Step(self.trace, indices[count - 1]) if count else None

    def later(self, *names, **fields):
        indices = self.trace.indices(names, fields)
        count = bisect_right(indices, self.index)
        return Step(self.trace, indices[count]) if count < len(indices) else None

    @cached_property
    def operation(self):
        """The send, throw, close or finalization that this begins, or lies directly inside."""
        if self["event"] in BEGINS_AN_OPERATION:
            return self
        depth = self["depth"] - (self["event"] != "result")
        return self.earlier(*BEGINS_AN_OPERATION, depth=depth)

    @property
    def outer(self):
        return self.earlier(*BEGINS_AN_OPERATION, depth=self.operation["depth"] - 1)

    @cached_property
    def inside(self):
        """The steps that lie directly inside the operation."""
        return [Step(self.trace, n) for n in self.trace.directly_inside[self.operation.index]]

    def has(self, *names):
        return next((step for step in self.inside if step["event"] in names), None)

    def passes(self, *lines):
        """Whether the operation itself runs one of these lines of genobject.c."""
        own = [step for step in self.inside if step["c_file"] == GENOBJECT]
        return any(line in step["c_lines"] for step in own for line in lines)

    @property
    def state(self):
        """The object's frame state when the operation began."""
        change = self.operation.earlier("state", object=self["object"])
        return change["after"] if change else "FRAME_CREATED"

    @property
    def kind(self):
        return self.earlier("create", object=self["object"])["kind"]

    @property
    def next(self):
        """What the trace shows next, apart from instructions and C lines."""
        return self.later(*self.trace.names)

    def delegates_to(self, text, delegator=None):
        delegation = self.earlier("delegate", object=delegator or self["object"])
        if delegation["delegate"] is None:
            return text == delegation["value"]
        return text.endswith(f"#{delegation['delegate']}")

    def is_delegate_of(self, who):
        outer = self.outer
        return outer.who == who and self.delegates_to(self.who, outer["object"])

    def ends(self, verb, what):
        field = "exception" if verb in ("fails with", "ends with", "end with") else "value"
        return self[field] == what


def is_being_freed(step):
    return step.earlier("c_line", depth=step["depth"])["c_symbol"].endswith("gen_dealloc")


def runs_no_line(step):
    """The frame does nothing but the cleanup that the compiler puts around every body."""
    opnames = {inside["opname"] for inside in step.inside if inside["event"] == "opcode"}
    return step.state == "FRAME_CREATED" and opnames <= {"CALL_INTRINSIC_1", "RERAISE"}


def goes_on_to(step, verb, what):
    leaving = step.has(*LEAVES_THE_FRAME)
    name = {"end with": "raise", "await, passing up": "await"}.get(verb, verb)
    return leaving["event"] == name and leaving.ends(verb, what)


def waited_at(step, line):
    last = step.earlier("yield", "await", object=step["object"])
    return last is not None and last["line"] == int(line)


def sends_on(step):
    opnames = [inside["opname"] for inside in step.inside if inside["event"] == "opcode"]
    return opnames[:3] == ["RESUME", "JUMP_BACKWARD_NO_INTERRUPT", "SEND"]


def is_driven(step):
    caller = step.earlier("c_line", depth=step["depth"], object=step["object"])
    return step.kind == "async_generator" and re.match("async_gen_a|gen_throw", caller["c_symbol"])


def is_at_a_yield(step, name):
    return step["event"] == name and step.state == "FRAME_SUSPENDED" and step.has("resume")


# In a sentence, {who} is the step's object, and each {} is passed to the check.
HEADLINES = {
    "The program is about to start.": lambda s: s.index == 0,
    "The program prints{}: {}": lambda s, _, text: s["text"].strip().startswith(text[:100]),
    "The call makes {who}, a new {}.": lambda s, kind: s["kind"] == kind.replace(" ", "_"),
    "{who}.{}() makes an awaitable.": lambda s, method: s["method"] == method,
    "{} is called.": lambda s, call: s.who in call and s.kind != "async_generator",
    "The finalizer closes {who}.": lambda s: s.outer["event"] == "finalize" and s.outer.passes(129),
    "{} sends {} on to {who}.": lambda s, outer, value: (
        s.is_delegate_of(outer) and s["value"] == value
    ),
    "A for loop asks {who} for its next value.": lambda s: (
        s.earlier("opcode")["opname"] == "FOR_ITER"
    ),
    "{} passes the {} on to its delegate: {}": lambda s, outer, name, _: (
        s.is_delegate_of(outer) and s.outer["event"] == name
    ),
    "An awaitable drives its async generator: {}.": lambda s, _: is_driven(s),
    "The awaitable that {} waits on drives its async generator: {}.": lambda s, outer, _: (
        is_driven(s) and s.is_delegate_of(outer)
    ),
    "{who} is dropped unfinished.": lambda s: is_being_freed(s) and s.state not in FINISHED,
    "{who} is finalized.": lambda s: s["event"] == "finalize",
    "{who} is finalized while unfinished.": lambda s: (
        not is_being_freed(s) and s.state not in FINISHED
    ),
    "{who}'s frame joins the call stack.": lambda s: s["event"] == "resume",
    "{who} delegates to {}, with {}.": lambda s, value, via: (s["value"], s["via"]) == (value, via),
    "{who} yields {}, passing it on from its delegate.": lambda s, value: (
        s["value"] == value and s["via"]
    ),
    "{who} yields {}.": lambda s, value: s["event"] == "yield" and s["value"] == value,
    "{who} suspends in an await, passing {} up.": lambda s, value: (
        s["event"] == "await" and s["value"] == value
    ),
    "{who} returns {}.": lambda s, value: s["event"] == "return" and s["value"] == value,
    "{who} ends with {}.": lambda s, exception: (
        s["event"] == "raise" and s["exception"] == exception
    ),
    "{who} goes from {} to {}.": lambda s, *states: (s["before"], s["after"]) == states,
    "{who} is marked FRAME_EXECUTING while {}() deals with its delegate.": lambda s, name: (
        s.operation["event"] == name and s.next["event"] != "resume"
    ),
    "{who} is put back to {}.": lambda s, state: s["after"] == s.state == state,
    "{} ({who}) starts.": lambda s, task: (
        s["task"] == task and not s.earlier("resume", object=s["object"]) and s.next.who == s.who
    ),
    "{} ({who}) is cancelled by {}.": lambda s, task, by: (
        s["task"] == task and by.endswith(s["by"] or s["after_task"] or "outside any task")
    ),
    "{who} is freed.": lambda s: s["event"] == "free",
    "{} fails with {}.": lambda s, call, exception: s.who in call and s["exception"] == exception,
    "{} gives {}.": lambda s, call, value: s.who in call and s["value"] == value,
}

NOTES = {
    "Press Forward, or the → key, to follow it.": lambda s: s.index == 0,
    "None of its body has run.": lambda s: not s.earlier("resume", object=s["object"]),
    "Its frame waits, off the stack, for the first send.": lambda s: s["event"] == "create",
    "None of the body runs until that is awaited.": lambda s: (
        not s.next or s.next["event"] != "resume"
    ),
    "Until the delegate ends, what is sent in goes on to it.": lambda s: s["event"] == "delegate",
    "From here on, the event loop resumes it whenever it can go on.": lambda s: s["task"],
    "cancel() is called in {}.": lambda s, caller: s["caller"] == caller,
    # What an operation will do.
    "The {} opcode enters its frame directly, without gen_send_ex2.": lambda s, via: (
        s["via"] == via and s.has("resume") and not s.passes(199)
    ),
    "{who} is suspended on a delegate, so it must first close {}.": lambda s, inner: (
        s.has("close").who == inner
    ),
    "{who} is suspended on a delegate, so it turns first to {}.": lambda s, inner: (
        s.delegates_to(inner) and s.passes(405, 484, 506, 529)
    ),
    "{who} is suspended on a delegate, so the value goes on to {}.": lambda s, inner: (
        s.delegates_to(inner) and sends_on(s)
    ),
    "{who} waits on {}, which has no throw(), so it takes the exception itself.": lambda s, inner: (
        s.delegates_to(inner) and s.passes(520)
    ),
    "{who} has not started yet, so it starts at the top of its body.": lambda s: (
        s.state == "FRAME_CREATED" and not s.has("resume")["exception"]
    ),
    "{who} has not started yet, so the exception is raised at the top of its body.": lambda s: (
        runs_no_line(s) and s.has("resume")["exception"]
    ),
    "The value becomes the result of the yield where {who} stands.": lambda s: is_at_a_yield(
        s, "send"
    ),
    "The exception is raised at the yield where {who} stands.": lambda s: is_at_a_yield(s, "throw"),
    "Closing means raising GeneratorExit at the yield where {who} stands.": lambda s: (
        is_at_a_yield(s, "close") and s.passes(425)
    ),
    "{who} has already finished, so none of its code will run.": lambda s: (
        s.state in FINISHED and not s.has("resume")
    ),
    "{who} is already running, and cannot be entered twice.": lambda s: s.passes(220),
    "The call is refused before the frame of {who} can run.": lambda s: (
        not s.has("resume", "state") and s.later("result", depth=s["depth"])["exception"]
    ),
    "{who} has not started, so it is finished without running any of its code.": lambda s: s.passes(
        392
    ),
    "{who} has no try or with around its yield, so it is finished without being run.": lambda s: (
        s.passes(419)
    ),
    # Finalization.
    "It has finished, so there is nothing to close.": lambda s: s.passes(93),
    "It is closed now, which runs its frame so that it can clean up.": lambda s: (
        s.has("close").passes(428) and s.has("close").has("resume")
    ),
    "It is closed now, and none of its code runs.": lambda s: s.has("close").passes(392, 419),
    "Its cleanup may have to await, so it is handed to the finalizer hook, {}.": lambda s, hook: (
        s["hook"] == hook and s.passes(103)
    ),
    "A coroutine that never began is not closed.": lambda s: (
        s.kind == "coroutine" and not s.passes(129)
    ),
    "It gives the 'never awaited' warning.": lambda s: s.passes(126),
    "A finalizer has no caller to raise that in, so it is reported as unraisable.": lambda s: (
        s.outer.passes(131, 132)
    ),
    "Nothing is left of it.": lambda s: not s.later("state", "send", object=s["object"]),
    # The frame.
    "It starts from the top of its body.": lambda s: not s.earlier("resume", object=s["object"]),
    "It carries on from line {}.": waited_at,
    "{} is raised before its first line, so no line runs.": lambda s, error: (
        s["exception"] == error and runs_no_line(s)
    ),
    "{} is raised at line {}, where it was waiting.": lambda s, error, line: (
        s["exception"] == error and waited_at(s, line)
    ),
    "The frame goes on to end with {}.": lambda s, what: goes_on_to(s, "end with", what),
    "The frame goes on to await, passing up {}.": lambda s, what: goes_on_to(
        s, "await, passing up", what
    ),
    "The frame goes on to {} {}.": goes_on_to,
    "Its frame leaves the call stack, and is kept to be resumed.": lambda s: s.earlier(
        "state", object=s["object"]
    )["after"].startswith("FRAME_SUSPENDED"),
    "Its frame is gone.": lambda s: (
        s.earlier("state", object=s["object"])["after"] == "FRAME_CLEARED"
    ),
    "The value is the result of the delegation in {}.": lambda s, outer: (
        s.is_delegate_of(outer)
        and s.later("opcode", opname="END_SEND", object=s.outer["object"])["stack"][-1]
        == s["value"]
    ),
    "It was asked to end, so close() fails.": lambda s: s.passes(437),
    "This is the ending that close() asked for, so close() swallows it.": lambda s: s.passes(443),
    "It ended rather than yield again, so close() succeeds.": lambda s: s.passes(450),
    # Outcomes.
    "That is thrown into {} next.": lambda s, outer: (
        s.later("resume").who == outer and s.later("resume")["exception"] == s["exception"]
    ),
    "The delegate is closed.": lambda s: s["method"] == "close" and not s["exception"],
    "Now it is the turn of {} itself.": lambda s, outer: s.later("resume").who == outer,
    "close() gives what its frame returned while it was being closed.": lambda s: (
        s.has("return")["value"] == s["value"]
    ),
    "Its delegate yielded that, so {who} stays suspended.": lambda s: (
        not s.has("resume") and s.passes(506, 529)
    ),
    "It was asked to end, and yielded a value instead.": lambda s: (
        s["method"] == "aclose" and s.earlier(*LEAVES_THE_FRAME, "result")["value"]
    ),
    "That is how an async for learns that there are no more values.": lambda s: s[
        "exception"
    ].startswith("StopAsyncIteration"),
    "The async generator is closed.": lambda s: (
        s.earlier("state", object=s["object"])["after"] in FINISHED
    ),
    # States.
    "It cannot be resumed again until it suspends or ends.": lambda s: (
        s["after"] == "FRAME_EXECUTING"
    ),
    "Its frame keeps its variables, its value stack and its place.": lambda s: (
        s["after"] == "FRAME_SUSPENDED"
    ),
    "It waits on its delegate, which stays on top of its value stack.": lambda s: (
        s.earlier("opcode", object=s["object"])["opname"] == "YIELD_VALUE"
    ),
    "None of its code could catch GeneratorExit here, so its frame is not run.": lambda s: s.passes(
        392, 419
    ),
    "It has finished for good, and lets go of its frame.": lambda s: (
        not s.later("resume", object=s["object"])
    ),
    "Its frame does not run yet.": lambda s: s.next["event"] != "resume",
    "The mark keeps {} from re-entering it.": lambda s, inner: s.delegates_to(inner),
    "{}() has dealt with its delegate.": lambda s, name: s.operation["event"] == name,
}


def compile_claims(claims):
    def pattern(sentence):
        text = re.escape(sentence).replace(r"\{\}", "(.*?)")
        return re.compile(text.replace(r"\{who\}", r"(?P<who>\S+#\d+)"), re.DOTALL)

    return [(sentence, pattern(sentence), check) for sentence, check in claims.items()]


COMPILED = {"headline": compile_claims(HEADLINES), "note": compile_claims(NOTES)}


def verify(step, part, text):
    """Check one sentence, and return the claim that it makes. The first that fits is the one."""
    for sentence, pattern, check in COMPILED[part]:
        if found := pattern.fullmatch(text):
            who = pattern.groupindex.get("who")
            arguments = [group for n, group in enumerate(found.groups(), 1) if n != who]
            assert who is None or found[who] == step.who, f"not about {step.who}: {text}"
            assert check(step, *arguments), f"not so at step {step.index}: {text}"
            return sentence
    raise AssertionError(f"nothing checks this {part}: {text}")
