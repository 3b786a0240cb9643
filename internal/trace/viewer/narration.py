"""Says in words what each step is, and why it happens, for a reader who is new to generators."""

from internal.trace.events import Event
from internal.trace.text import instruction, label, limit_notice, runs
from internal.trace.viewer.replay import Life, Replay, operation_text
from internal.xref.anchors import MirrorFunction, load_mirror
from internal.xref.index import BYTECODES

type Words = tuple[str, str]
"""A headline, and a note under it."""

DELEGATING, CREATED, EXECUTING = "FRAME_SUSPENDED_YIELD_FROM", "FRAME_CREATED", "FRAME_EXECUTING"
FINISHED = ("FRAME_COMPLETED", "FRAME_CLEARED")
FORWARDS = {"gen_close": "close()", "_gen_throw": "throw()"}
"""The C functions that mark a delegator as running while they deal with its delegate."""

AT_THE_YIELD = {
    "send": "The value becomes the result of",
    "throw": "The exception is raised at",
    "close": "Closing means raising GeneratorExit at",
}
AT_THE_DELEGATE = {
    "send": "the value goes on to",
    "throw": "the exception goes first to",
    "close": "it must first close",
}
STATE_NOTES = {
    EXECUTING: "It cannot be resumed again until it suspends or ends.",
    "FRAME_SUSPENDED": "Its frame keeps its variables, its value stack and its place.",
    DELEGATING: "It waits on its delegate, which stays on top of its value stack.",
    "FRAME_COMPLETED": "None of its code could catch GeneratorExit here, so its frame never runs.",
    "FRAME_CLEARED": "It has finished for good, and its frame's variables are released.",
}


def narrate(event: Event, replay: Replay, function: MirrorFunction | None) -> Words:
    """`replay` has been advanced to the event, and `function` is where the mirror stands."""
    who, life = label(event), replay.lives.get(event["object"] or 0)
    match event["event"]:
        case "start":
            return "The program is about to start.", "Press Forward, or the → key, to follow it."
        case "limit":
            return limit_notice(event["limit"]), "The program went on, untraced."
        case "create":
            note = "None of its body has run. Its frame waits, off the stack, for the first send."
            return f"The call makes {who}, a new {event['kind'].replace('_', ' ')}.", note
        case "send" | "throw" | "close":
            return operation(event, life, replay)
        case "finalize":
            return finalize(who, life)
        case "awaitable":
            note = "None of the body runs until that is awaited."
            return f"{who}.{event['method']}() makes an awaitable.", note
        case "resume":
            return resume(event, life, replay)
        case "delegate":
            note = "Until the delegate ends, every send, throw and close is passed on to it."
            return f"{who} delegates to {event['value']}, with {event['via']}.", note
        case "yield" | "await" | "return" | "raise":
            return leave(event, replay)
        case "result":
            return result(event, replay)
        case "state":
            return state(event, life, replay, function)
        case "free":
            return f"{who} is freed.", "Nothing is left of it."
        case "output":
            stream = "" if event["stream"] == "stdout" else " to stderr"
            return f"The program prints{stream}: {event['text'].strip()[:100]}", ""
        case "opcode":
            mirrors = load_mirror().of(BYTECODES, event["opname"])
            return f"{who} runs {instruction(event)}", mirrors[0].summary if mirrors else ""
    place = f"{event['c_file'].rpartition('/')[2]}:{runs(event['c_lines'])}"
    return f"{event['c_symbol']} reaches {place}", function.summary if function else ""


def delegate_of(life: Life | None, replay: Replay) -> str:
    delegate = life.frame["delegate"] if life and life.frame else None
    if isinstance(delegate, int):
        return replay.lives[delegate].label if delegate in replay.lives else f"#{delegate}"
    return delegate or "its delegate"


def delegator(event: Event, replay: Replay) -> str | None:
    """The object that passed this event's operation on to its delegate, if one did."""
    outer = [pending for pending in replay.pending if pending.event["object"] != event["object"]]
    life = replay.lives.get(outer[-1].event["object"] or 0) if outer else None
    is_delegator = life is not None and life.frame and life.frame["delegate"] == event["object"]
    return life.label if life is not None and is_delegator else None


def operation(event: Event, life: Life | None, replay: Replay) -> Words:
    name, who, text = event["event"], label(event), operation_text(event, life)
    outer, before = delegator(event, replay), life.state if life else ""
    if event.get("via") == "SEND":
        note = "The SEND opcode enters the delegate's frame directly, without gen_send_ex2."
        return f"{outer or 'Its delegator'} sends {event['value']} on to {who}.", note
    if life is not None and life.is_async_generator:
        source = f"The awaitable that {outer} waits on" if outer else "An awaitable"
        headline = f"{source} drives its async generator: {text}."
    elif outer is not None:
        headline = f"{outer} passes the {name} on to its delegate: {text}"
    else:
        headline = f"{text} is called."
    if before in FINISHED:
        return headline, f"{who} has already finished, so none of its code will run."
    if before == EXECUTING:
        return headline, f"{who} is already running, and cannot be entered twice."
    if before == DELEGATING:
        inner = f"{AT_THE_DELEGATE[name]} {delegate_of(life, replay)}"
        return headline, f"{who} is suspended on a delegate, so {inner}."
    if before == CREATED:
        return headline, f"{who} has not started yet."
    return headline, f"{AT_THE_YIELD[name]} the yield where {who} stands."


def finalize(who: str, life: Life | None) -> Words:
    if life is None or life.state in FINISHED:
        return f"{who} is no longer used.", "It has finished, so there is nothing to close."
    if life.is_async_generator:
        note = "Its cleanup may await, so it goes to the finalizer hook. With none, it is closed."
    elif life.kind == "coroutine" and life.state == CREATED:
        note = "A coroutine that never began is not closed. It gives the 'never awaited' warning."
    else:
        note = "It is closed now, so that its finally blocks run."
    return f"{who} is dropped unfinished.", note


def resume(event: Event, life: Life | None, replay: Replay) -> Words:
    headline = f"{label(event)}'s frame joins the call stack."
    if "exception" in event:
        raised = f"{event['exception']} is raised at line {event['line']}, where it was waiting"
        return headline, f"{raised}. Its except and finally blocks now get their turn."
    if life is not None and [state for _, state in life.states[-2:-1]] == [CREATED]:
        return headline, "It starts from the top of its body."
    return headline, f"It carries on from line {event['line']}."


def leave(event: Event, replay: Replay) -> Words:
    who, outer = label(event), delegator(event, replay)
    method = replay.pending[-1].event["event"] if replay.pending else ""
    kept = "Its frame leaves the call stack, and is kept to be resumed."
    match event["event"]:
        case "yield" if "via" in event:
            return f"{who} yields {event['value']}, passing it on from its delegate.", kept
        case "yield":
            return f"{who} yields {event['value']}.", kept
        case "await":
            return f"{who} suspends in an await, passing {event['value']} up.", kept
        case "return":
            note = "Its frame is gone."
            if outer is not None and method != "close":
                note += f" The value is the result of the delegation in {outer}."
            elif method == "close":
                note += " It ended rather than yield again, so close() has succeeded."
            return f"{who} returns {event['value']}.", note
    note = "Its frame is gone."
    if method == "close" and event["exception"].startswith("GeneratorExit("):
        note += " This is the ending that close() asked for, so close() swallows it."
    return f"{who} ends with {event['exception']}.", note


def result(event: Event, replay: Replay) -> Words:
    call, outer = f"{label(event)}.{event['method']}()", delegator(event, replay)
    if "exception" in event:
        note = f"That is thrown into {outer} next." if outer else ""
        return f"{call} fails with {event['exception']}.", note
    note = ""
    if event["method"] == "close" and outer is not None:
        note = f"The delegate is closed. Now it is the turn of {outer} itself."
    elif event["method"] == "close" and event["value"] != "None":
        note = "close() gives what the generator returned while it was being closed."
    return f"{call} gives {event['value']}.", note


def state(
    event: Event, life: Life | None, replay: Replay, function: MirrorFunction | None
) -> Words:
    who, after = label(event), event["after"]
    forwarded = FORWARDS.get(function.c_symbol) if function else None
    if forwarded and after == EXECUTING:
        inner = delegate_of(life, replay)
        note = f"Its frame does not run yet. The mark keeps {inner} from re-entering it."
        return f"{who} is marked {after} while {forwarded} deals with its delegate.", note
    if forwarded and after == DELEGATING:
        return f"{who} is put back to {after}.", f"{forwarded} has dealt with its delegate."
    return f"{who} goes from {event['before']} to {after}.", STATE_NOTES.get(after, "")
