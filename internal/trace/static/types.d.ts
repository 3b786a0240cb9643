// What page.py puts in the page. A number that names another item is its index in that table.

/** Each step at which something changed, with its new value. */
type Changes<T> = [step: number, value: T][];

interface Trace {
  /** The finest step that was recorded: 0 for events, 1 for opcodes, 2 for C lines. */
  level: number;
  steps: StepRow[];
  texts: string[];
  objects: Record<number, Life>;
  frames: (Frame | null)[];
  programs: Instruction[][];
  files: SourceFile[];
  output: [step: number, stream: string, text: string][];
  stack: StackEntry[];
  marks: [step: number, kind: string][];
  calls: [sites: number[], isCut: boolean][];
  sites: Site[];
  functions: Mirrored[];
}

type StepRow = [
  level: number,
  event: number,
  headline: number,
  note: number,
  object: number | null,
  file: number | null,
  line: number | null,
  calls: number,
  stack: number | null,
  thread: number,
];

interface Step {
  index: number;
  event: string;
  headline: string;
  note: string;
  object: Life | undefined;
  file: SourceFile | undefined;
  line: number | null;
  /** The mirrored functions in progress, innermost last. */
  calls: Site[];
  /** Whether more are in progress around those. */
  hasOuterCalls: boolean;
  /** The call stack, outermost first. */
  stack: StackEntry[];
  thread: number;
}

/** A generator, coroutine or async generator. */
interface Life {
  number: number;
  label: string;
  kind: string;
  program: number;
  file: number;
  states: Changes<string>;
  frames: Changes<number>;
  /** The thread that has its frame on the call stack. */
  runningIn: Changes<number | null>;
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

type Instruction = [offset: number, opname: string, argument: string];

interface SourceFile {
  name: string;
  /** Highlighted HTML, as is all source text here. */
  lines: string[] | null;
}

interface StackEntry {
  below: number | null;
  kind: "ordinary" | "operation" | "frame" | "gap";
  text: string;
  file: number | null;
  line: number | null;
  object: number | null;
}

/** A statement of the mirror, with its lines in each language. */
interface Site {
  function: number;
  cLines: number[];
  mirrorLines: number[];
  goLines: number[];
}

/** A function in one language. */
interface Excerpt {
  name: string;
  path: string;
  rows: [line: number, html: string][];
}

interface Mirrored {
  c: Excerpt;
  mirror: Excerpt;
  go: Excerpt;
  cUrl: string;
  /** Shown when the C is not at hand: each of its lines that is mirrored. */
  outline: number[];
  /** What gopy's code calls it. */
  gopy: string | null;
}
