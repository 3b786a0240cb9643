// What page.py puts in the page.

/** Each step at which something changed, with its new value. */
type Changes<T> = [step: number, value: T][];

interface Trace {
  /** The finest step that was recorded: 0 for events, 1 for opcodes, 2 for C lines. */
  level: number;
  steps: Omit<Step, "index" | "object">[];
  objects: Record<string, Life>;
  /** The bytecode of each code object, as the HTML of a listing. */
  programs: string[];
  /** The main file comes first. */
  files: [name: string, html: string][];
  output: [step: number, stream: string, text: string][];
  marks: [step: number, kind: string][];
}

interface Step {
  index: number;
  level: number;
  event: string;
  headline: string;
  note: string;
  /** That of its object. */
  number: number | null;
  object: Life | undefined;
  file: string | null;
  line: number | null;
  /** The mirrored functions in progress, innermost last. */
  calls: Call[];
  /** Whether more are in progress around those. */
  hasOuterCalls: boolean;
  /** The call stack, outermost first. `Row` in recorder/events.py describes it. */
  stack: [kind: string, text: string, file: string | null, line: number | null, number | null][];
  thread: number;
}

/** A generator, coroutine or async generator. */
interface Life {
  number: number;
  label: string;
  kind: string;
  program: number;
  /** The file that its code is in. */
  source: string;
  states: Changes<string>;
  frames: Changes<Frame | null>;
  /** The thread that has its frame on the call stack. */
  running_in: Changes<number | null>;
  freed: number | null;
}

interface Frame {
  line: number | null;
  offset: number;
  locals: Record<string, string>;
  stack: string[];
  handled: string | null;
  /** An object's number, or the description of any other delegate. */
  delegate: number | string | null;
  is_stale: boolean;
}

/** A delegator, its delegate, and so on. `end` is a last delegate that has no card. */
interface Chain {
  objects: Life[];
  end: string | null;
}

/** A mirrored function, and the statement that it has reached. */
interface Call {
  c: Excerpt;
  mirror: Excerpt;
  go: Excerpt;
  permalink: string;
  /** What gopy's code calls it. */
  gopy: string | null;
}

/** A function in one language, with the lines of that statement. */
interface Excerpt {
  name: string;
  path: string;
  html: string;
  lines: number[];
}
