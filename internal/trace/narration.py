"""Says in words what each step is, and why it happens, for a reader who is new to generators.

Whatever a sentence says will happen is read from the rest of the trace, and never predicted.
`tests/tools/trace/test_narration.py` checks each sentence against the events.
"""

from collections.abc import Sequence

from internal.cpython.index import BYTECODES
from internal.mirror import Cited, MirrorFunction, load_mirror
from internal.recorder.events import Event
from internal.recorder.text import (
    canceller,
    instruction,
    label,
    limit_notice,
    operation_text,
    runs,
    task_label,
)
from internal.trace.listings import statements_at
from internal.trace.replay import Operation, Replay

type Words = tuple[str, str]
"""A headline, and a note under it."""

CREATED, EXECUTING, DELEGATING = "FRAME_CREATED", "FRAME_EXECUTING", "FRAME_SUSPENDED_YIELD_FROM"
FINISHED = ("FRAME_COMPLETED", "FRAME_CLEARED")
MOST_PRINTED = 100

AT_THE_YIELD = {
    "send": "The value becomes the result of",
    "throw": "The exception is raised at",
    "close": "Closing means raising GeneratorExit at",
}
STATE_NOTES = {
    EXECUTING: "It cannot be resumed again until it suspends or ends.",
    "FRAME_SUSPENDED": "Its frame keeps its variables, its value stack and its place.",
    DELEGATING: "It waits on its delegate, which stays on top of its value stack.",
    "FRAME_COMPLETED": "None of its code could catch GeneratorExit here, so its frame is not run.",
    "FRAME_CLEARED": "It has finished for good, and lets go of its frame.",
}


def narrate(replay: Replay, step: int) -> Words:
    event, operation = replay.events[step], replay.operations[step]
    calls = [function for function, _ in statements_at(event)]
    if operation is not None:
        match event["event"]:
            case "send" | "throw" | "close":
                return announce(operation), foresee(operation, replay)
            case "finalize":
                is_dropped = [call.c_symbol for call in calls[-2:-1]] == ["gen_dealloc"]
                return finalize(operation, is_dropped)
            case "resume":
                return resume(operation, event)
            case "yield" | "await" | "return" | "raise":
                return leave(operation, event)
            case "result":
                return result(operation, event)
            case "state" if any(event is mark for mark in operation.marks):
                return mark(operation, event, replay)
    return plain_step(event, calls)


def plain_step(event: Event, calls: Sequence[MirrorFunction]) -> Words:
    """A step that can be told without looking ahead."""
    who = label(event)
    match event["event"]:
        case "start":
            return "The program is about to start.", "Press Forward, or the → key, to follow it."
        case "limit":
            note = "The program went on, untraced. The panes show the last step that was recorded."
            return limit_notice(event["limit"]), note
        case "task":
            note = "From here on, the event loop resumes it whenever it can go on."
            return f"{task_label(event)} starts.", note
        case "cancel":
            note = f"cancel() is called in {event['caller']}." if "caller" in event else ""
            return f"{task_label(event)} is cancelled by {canceller(event)}.", note
        case "create":
            note = "None of its body has run. Its frame waits, off the stack, for the first send."
            return f"The call makes {who}, a new {event['kind'].replace('_', ' ')}.", note
        case "awaitable":
            note = "None of the body runs until that is awaited."
            return f"{who}.{event['method']}() makes an awaitable.", note
        case "awaited":
            return awaited(event)
        case "delegate":
            note = "Until the delegate ends, what is sent in goes on to it."
            return f"{who} delegates to {event['value']}, with {event['via']}.", note
        case "state":
            after = event["after"]
            return f"{who} goes from {event['before']} to {after}.", STATE_NOTES.get(after, "")
        case "free":
            return f"{who} is freed.", "Nothing is left of it."
        case "output":
            stream, text = (
                "" if event["stream"] == "stdout" else " to stderr",
                event["text"].strip(),
            )
            cut = "..." * (len(text) > MOST_PRINTED)
            return f"The program prints{stream}: {text[:MOST_PRINTED]}{cut}", ""
        case "opcode":
            mirrors = load_mirror().of(BYTECODES, event["opname"])
            return f"{who} runs {instruction(event)}", summary(mirrors[0]) if mirrors else ""
        case "c_line":
            place = f"{event['c_file'].rpartition('/')[2]}:{runs(event['c_lines'])}"
            return f"{event['c_symbol']} reaches {place}", summary(calls[-1]) if calls else ""
    return f"{who}: {event['event']}", ""


def summary(function: Cited) -> str:
    """The first paragraph of its docstring, without the backticks that mark code there."""
    return function.summary.replace("`", "")


def written(operation: Operation) -> str:
    return operation_text(operation.start, operation.life.is_async_generator)


def delegator(operation: Operation) -> Operation | None:
    outer = operation.passed_on_by
    return None if outer is None or outer.name == "finalize" else outer


def delegate_of(operation: Operation, replay: Replay) -> str:
    if not isinstance(operation.delegate, int):
        return operation.delegate or "its delegate"
    life = replay.lives[operation.delegate]
    return f"an awaitable of {life.label}" if life.is_async_generator else life.label


def outcome(event: Event) -> str:
    if "exception" in event:
        return f"fails with {event['exception']}"
    return f"gives {event['value']}"


def announce(operation: Operation) -> str:
    """The headline of a send, throw or close, which says who asked for it."""
    who, via, outer = operation.life.label, operation.start.get("via", ""), delegator(operation)
    if outer is None and operation.passed_on_by is not None:
        return f"The finalizer closes {who}."
    if via == "FOR_ITER_GEN":
        return f"A for loop asks {who} for its next value."
    if via.isupper():
        sender = outer.life.label if outer else "Its delegator"
        return f"{sender} sends {operation.start['value']} on to {who}."
    if operation.life.is_async_generator:
        source = f"The awaitable that {outer.life.label} waits on" if outer else "An awaitable"
        return f"{source} drives its async generator: {written(operation)}."
    if outer is not None:
        return (
            f"{outer.life.label} passes the {outer.name} on to its delegate: {written(operation)}"
        )
    return f"{written(operation)} is called."


def foresee(operation: Operation, replay: Replay) -> str:
    """What a send, throw or close goes on to do."""
    who, via = operation.life.label, operation.start.get("via", "")
    if via.isupper():
        return f"The {via} opcode enters its frame directly, without gen_send_ex2."
    if operation.marks or (operation.passed_on is not None and operation.resume is None):
        first = "it must first close" if closes_its_delegate(operation) else "it turns first to"
        return f"{who} is suspended on a delegate, so {first} {delegate_of(operation, replay)}."
    if operation.resume is None:
        return "" if operation.result is None else without_running(operation, operation.result)
    if operation.state == CREATED:
        start = "it starts" if operation.name == "send" else "the exception is raised"
        return f"{who} has not started yet, so {start} at the top of its body."
    if operation.state != DELEGATING:
        return f"{AT_THE_YIELD[operation.name]} the yield where {who} stands."
    delegate = delegate_of(operation, replay)
    if operation.name == "send":
        return f"{who} is suspended on a delegate, so the value goes on to {delegate}."
    return f"{who} waits on {delegate}, which has no throw(), so it takes the exception itself."


def closes_its_delegate(operation: Operation) -> bool:
    inner = operation.passed_on
    return inner is not None and inner.name == "close"


def without_running(operation: Operation, result: Event) -> str:
    """Why an operation ends without the frame having run."""
    who = operation.life.label
    if operation.state in FINISHED:
        return f"{who} has already finished, so none of its code will run."
    if operation.state == EXECUTING and "already executing" in result.get("exception", ""):
        return f"{who} is already running, and cannot be entered twice."
    if "exception" in result:
        return f"The call is refused before the frame of {who} can run."
    if operation.state == CREATED:
        return f"{who} has not started, so it is finished without running any of its code."
    return f"{who} has no try or with around its yield, so it is finished without being run."


def finalize(operation: Operation, is_dropped: bool) -> Words:
    who, close = operation.life.label, operation.passed_on
    if operation.state in FINISHED:
        return f"{who} is finalized.", "It has finished, so there is nothing to close."
    if hook := operation.start.get("hook"):
        note = f"Its cleanup may have to await, so it is handed to the finalizer hook, {hook}."
    elif close is not None and close.resume is not None:
        note = "It is closed now, which runs its frame so that it can clean up."
    elif close is not None and close.result is not None:
        note = "It is closed now, and none of its code runs."
    elif close is not None:
        note = "It is closed now."
    elif operation.is_cut_short:
        note = ""
    else:
        note = "A coroutine that never began is not closed. It gives the 'never awaited' warning."
    return f"{who} is {'dropped' if is_dropped else 'finalized while'} unfinished.", note


def resume(operation: Operation, event: Event) -> Words:
    headline, is_new = f"{label(event)}'s frame joins the call stack.", operation.state == CREATED
    if "exception" not in event:
        note = "It starts from the top of its body."
        return headline, note if is_new else f"It carries on from line {event['line']}."
    if is_new:
        return headline, f"{event['exception']} is raised before its first line, so no line runs."
    note = f"{event['exception']} is raised at line {event['line']}, where it was waiting."
    if (leaving := operation.leave) is not None:
        verb = {"raise": "end with", "await": "await, passing up"}.get(leaving["event"])
        what = leaving.get("exception") or leaving["value"]
        note += f" The frame goes on to {verb or leaving['event']} {what}."
    return headline, note


def leave(operation: Operation, event: Event) -> Words:
    who, name = label(event), event["event"]
    if name == "raise":
        headline = f"{who} ends with {event['exception']}."
    elif name == "return":
        headline = f"{who} returns {event['value']}."
    elif name == "await":
        headline = f"{who} suspends in an await, passing {event['value']} up."
    else:
        source = ", passing it on from its delegate" if "via" in event else ""
        headline = f"{who} yields {event['value']}{source}."
    if name in ("yield", "await"):
        note = "Its frame leaves the call stack, and is kept to be resumed."
    else:
        note = "Its frame is gone."
    return headline, f"{note} {consequence(operation, name)}".strip()


def consequence(operation: Operation, leaving: str) -> str:
    """What the frame's way of leaving means to whoever resumed it."""
    outer, result = delegator(operation), operation.result
    if operation.name != "close":
        is_result = leaving == "return" and not operation.life.is_async_generator
        if outer is not None and is_result:
            return f"The value is the result of the delegation in {outer.life.label}."
    elif result is not None and leaving in ("yield", "await"):
        return "It was asked to end, so close() fails."
    elif result is not None and "exception" not in result:
        if leaving == "raise":
            return "This is the ending that close() asked for, so close() swallows it."
        return "It ended rather than yield again, so close() succeeds."
    return ""


def result(operation: Operation, event: Event) -> Words:
    outer, note = operation.passed_on_by, ""
    if outer is not None and outer.name == "finalize":
        if "exception" in event:
            note = "A finalizer has no caller to raise that in, so it is reported as unraisable."
    elif outer is not None and outer.marks and outer.resume is not None:
        if "exception" in event and outer.resume.get("exception") == event["exception"]:
            note = f"That is thrown into {outer.life.label} next."
        elif operation.name == "close":
            note = f"The delegate is closed. Now it is the turn of {outer.life.label} itself."
    elif operation.name == "close" and event.get("value", "None") != "None":
        note = "close() gives what its frame returned while it was being closed."
    elif operation.marks and operation.resume is None and "value" in event:
        note = f"Its delegate yielded that, so {operation.life.label} stays suspended."
    return f"{written(operation)} {outcome(event)}.", note


def awaited(event: Event) -> Words:
    call, exception = f"{label(event)}.{event['method']}()", event.get("exception", "")
    if event["via"] == "close":
        return f"Closing the awaitable of {call} {outcome(event)}.", ""
    note = ""
    if exception == "RuntimeError('async generator ignored GeneratorExit')":
        note = "It was asked to end, and yielded a value instead."
    elif exception.startswith("StopAsyncIteration(") and event["method"] == "__anext__":
        note = "That is how an async for learns that there are no more values."
    elif not exception and event["method"] == "aclose":
        note = "The async generator is closed."
    return f"Awaiting {call} {outcome(event)}.", note


def mark(operation: Operation, event: Event, replay: Replay) -> Words:
    """A throw or close marks a delegator as running for as long as it calls the delegate."""
    who, method = label(event), f"{operation.name}()"
    if event is operation.marks[-1]:
        return f"{who} is put back to {event['after']}.", f"{method} has dealt with its delegate."
    delegate = delegate_of(operation, replay)
    note = f"Its frame does not run yet. The mark keeps {delegate} from re-entering it."
    return f"{who} is marked {EXECUTING} while {method} deals with its delegate.", note
