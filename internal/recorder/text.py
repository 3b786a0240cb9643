"""An event as a line of text."""

from opcode import hasarg, opmap

from internal.recorder.events import Event

PLACE_WIDTH = 18
MOST_INDENTS = 20
RESET, DIM, BOLD, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN = [
    f"\x1b[{code}m" for code in (0, 2, 1, 31, 32, 33, 34, 35, 36)
]
COLOURS = {
    **dict.fromkeys(("send", "throw", "close", "finalize", "result", "awaited"), BOLD + BLUE),
    **dict.fromkeys(("yield", "await"), BOLD + GREEN),
    **dict.fromkeys(("create", "awaitable", "delegate", "resume", "free", "task"), CYAN),
    **dict.fromkeys(("opcode", "c_line"), DIM),
    "return": BOLD + MAGENTA,
    **dict.fromkeys(("raise", "cancel"), BOLD + RED),
    "state": YELLOW,
}
# A file or function may be named anything, and must neither break a line nor steer a terminal.
CONTROLS = {code: f"\\x{code:02x}" for code in (*range(32), *range(127, 160))}


def format_event(event: Event, colour: bool = False) -> str:
    """The guest's line, and then what happened, indented by depth."""
    name = event["event"]
    if name == "start":
        return f"# genmirror trace of CPython {event['cpython']}, level {event['level']}"
    if name == "limit":
        return f"# {limit_notice(event['limit'])}"
    file = (event["file"] or "").rpartition("/")[2].translate(CONTROLS)
    place = f"{file}:{event['line'] or '?':<3}" if file else "-"
    thread = f"[thread {event['thread']}] " if "thread" in event else ""
    indent = "| " * min(event["depth"], MOST_INDENTS)
    indent += f"({event['depth']} deep) " if event["depth"] > MOST_INDENTS else ""
    margin = f"{place:<{PLACE_WIDTH}} {thread}{indent}"
    word, rest = keyword(event), details(event).translate(CONTROLS)
    if colour:
        return f"{DIM}{margin}{RESET}{COLOURS.get(name, '')}{word}{RESET} {rest}"
    return f"{margin}{word} {rest}"


def limit_notice(limit: int) -> str:
    return f"Recording stopped at the limit of {limit:,} steps; --limit changes it."


def keyword(event: Event) -> str:
    """An event's first word. Opcodes and C lines are indented, so that the others stand out."""
    if event["event"] == "opcode":
        return f"  {event['offset']:>3}"
    return "      C" if event["event"] == "c_line" else event["event"]


def label(event: Event) -> str:
    return f"{event['name']}#{event['object']}"


def task_label(event: Event) -> str:
    """Such as `Task-1 (main#1)`. A task's coroutine has no label unless it is on the mirror."""
    return event["task"] if event["object"] is None else f"{event['task']} ({label(event)})"


def canceller(event: Event) -> str:
    if "after_task" in event:
        return f"a callback for the end of {event['after_task']}"
    return event.get("by", "code outside any task")


def details(event: Event) -> str:
    who, outcome = label(event), event.get("exception") or event.get("value")
    match event["event"]:
        case "create":
            return f"{who}, {'an' if event['kind'][0] == 'a' else 'a'} {event['kind']}"
        case "send":
            return f"{who} <- {outcome}" + (
                "" if event["via"] == "send" else f" (by {event['via']})"
            )
        case "throw" | "resume" if outcome:
            return f"{who} <- {outcome}" + (f", {event['value']}" if "value" in event else "")
        case "yield" | "await" | "return" | "raise":
            return f"{who} -> {outcome}" + (" (from its delegate)" if "via" in event else "")
        case "awaitable":
            return f"{who}.{event['method']}()"
        case "delegate":
            return f"{who} to {outcome} ({event['via']})"
        case "result" | "awaited":
            verb = "fails with" if "exception" in event else "gives"
            by = " (by close)" if event.get("via") == "close" else ""
            return f"{who}.{event['method']}() {verb} {outcome}{by}"
        case "state":
            return f"{who} {event['before']} -> {event['after']}"
        case "finalize" if "hook" in event:
            return f"{who} (by the hook {event['hook']})"
        case "task":
            return f"{task_label(event)} starts"
        case "cancel":
            caller = f", in {event['caller']}" if "caller" in event else ""
            return f"{task_label(event)} by {canceller(event)}{caller}"
        case "output":
            return repr(event["text"]) + ("" if event["stream"] == "stdout" else " (stderr)")
        case "opcode":
            return f"{instruction(event):<36} [{', '.join(event['stack'])}]"
        case "c_line":
            return (
                f"{event['c_file'].rpartition('/')[2]}:{runs(event['c_lines'])} {event['c_symbol']}"
            )
    return who


def operation_text(event: Event, is_async_generator: bool) -> str:
    """A send, throw, close or finalization as a program would write it, where a program can."""
    name, who, via = event["event"], label(event), event.get("via", "")
    argument = event.get("exception") or event.get("value", "")
    if name == "finalize":
        return f"finalize {who}"
    if via.isupper():  # An opcode enters the frame directly.
        return f"{via} {argument} to {who}"
    if is_async_generator:  # It has no such methods.
        return f"{name} {argument} into {who}" if argument else f"{name} {who}"
    return f"next({who})" if via == "next" else f"{who}.{name}({argument})"


def instruction(event: Event) -> str:
    opname = event["opname"]
    return f"{opname} {operand(opname, event['oparg'], event['argument'])}".rstrip()


def operand(opname: str, oparg: int, argument: str) -> str:
    """An argument and its meaning, as `dis` writes them."""
    if opmap[opname] not in hasarg:
        return ""
    return f"{oparg} ({argument})" if argument else str(oparg)


def runs(lines: list[int]) -> str:
    """Like `format_lines`, which has generator expressions and so cannot run during a trace."""
    if len(lines) > 1 and lines == [*range(lines[0], lines[-1] + 1)]:
        return f"{lines[0]}-{lines[-1]}"
    return ",".join(map(str, lines))
