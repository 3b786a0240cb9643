// The panes of text: the program, its bytecode and its output, the C, the mirror and the Go.
"use strict";

// Lines of output. The pane holds the page that is being printed, and the one before.
const OUTPUT_PAGE = 250;
const TAB_WIDTH = 4;
const NOT_IN_THE_MIRROR = "Outside the mirror";

/** @typedef {[number: number, row: HTMLElement][]} Rows */

/**
 * A pane that shows one of many numbered listings. Each is built when it is first needed.
 * @template {object} Subject
 */
class Listing {
  /** @type {Subject | undefined} */
  subject;
  /** @type {Map<number, HTMLElement>} */
  rows = new Map();
  /** @type {Map<Subject | undefined, Map<number, HTMLElement>>} */
  #built = new Map();

  /**
   * @param {string} id
   * @param {(subject: Subject) => Rows} build
   */
  constructor(id, build) {
    this.pane = byId(id);
    this.build = build;
  }

  /** @param {Subject | undefined} subject */
  show(subject) {
    if (subject === this.subject) return;
    this.subject = subject;
    this.rows = this.#built.get(subject) ?? new Map(subject ? this.build(subject) : []);
    this.#built.set(subject, this.rows);
    const content = document.createDocumentFragment();
    for (const row of this.rows.values()) content.append(row);
    this.pane.replaceChildren(content);
  }

  /** @param {(number | null | undefined)[]} numbers */
  light(numbers, className = "lit") {
    const rows = numbers.flatMap((number) => this.rows.get(number ?? -1) ?? []);
    mark(this.pane, className, rows);
    scrollPane(this.pane, rows[0]);
  }
}

/**
 * @param {Node | string} number
 * @param {HTMLElement} text
 */
function listingRow(number, text) {
  return element("div", "row", element("span", "number", number), text);
}

/**
 * @param {Excerpt["rows"]} lines HTML that was escaped and highlighted when the page was written.
 * @param {(line: number) => Node | string} numbering
 * @returns {Rows}
 */
function sourceRows(lines, numbering = String) {
  return lines.map(([line, html]) => {
    const text = Object.assign(element("span", "text"), { innerHTML: html });
    const indent = text.textContent.replaceAll("\t", " ".repeat(TAB_WIDTH)).search(/\S/);
    if (indent > 0) text.style.setProperty("--indent", String(indent));
    return [line, listingRow(numbering(line), text)];
  });
}

/**
 * @param {SourceFile} file
 * @returns {Rows}
 */
function programRows({ lines }) {
  if (lines) return sourceRows(lines.map((html, index) => [index + 1, html]));
  return [[0, element("p", "empty", "This source is not available.")]];
}

/**
 * @param {Instruction[]} instructions
 * @returns {Rows}
 */
function bytecodeRows(instructions) {
  return instructions.map(([offset, opname, argument]) => {
    const text = element("span", "text", `${opname} `, element("span", "muted", argument));
    return [offset, listingRow(String(offset), text)];
  });
}

/**
 * @param {Mirrored} mirrored
 * @returns {Rows}
 */
function cRows({ c, cUrl, outline }) {
  /** @param {number} line */
  const permalink = (line, text = String(line)) =>
    Object.assign(element("a", "", text), {
      href: `${cUrl}#L${line}`,
      target: "_blank",
      rel: "noreferrer",
      tabIndex: -1,
    });
  if (c.rows.length) return sourceRows(c.rows, permalink);
  return outline.map((line) => {
    return [line, element("div", "row outline", permalink(line, `${baseName(c.path)}:${line}`))];
  });
}

/** @param {Excerpt} excerpt */
function excerptRows({ rows }) {
  return sourceRows(rows);
}

/** @param {string} path */
function baseName(path) {
  return path.slice(path.lastIndexOf("/") + 1);
}

const sourcePane = new Listing("source", programRows);
const bytecodePane = new Listing("bytecode", bytecodeRows);
const cPane = new Listing("c", cRows);
const mirrorPane = new Listing("mirror", excerptRows);
const goPane = new Listing("go", excerptRows);

/**
 * @param {Step} step
 * @param {SourceFile | undefined} file
 * @param {Life[]} waiting The objects whose frames are off the stack. Their lines get a tag.
 */
function showSource(step, file, waiting) {
  sourcePane.show(file);
  setText("program-name", file?.name ?? "");
  byId("no-line").hidden = step.file !== undefined;
  for (const tag of findAll(".waiter", sourcePane.pane)) tag.remove();
  const here = waiting.filter((object) => trace.files[object.file] === file);
  for (const [line, objects] of Map.groupBy(here, (object) => frameAt(object, step)?.line)) {
    const text = objects.length > 1 ? `${objects.length} wait` : `${objects[0].label} waits`;
    sourcePane.rows.get(line ?? -1)?.lastElementChild?.append(nameTag(text, "waiter"));
  }
  sourcePane.light([], "sought");
  sourcePane.light(file === step.file ? [step.line] : []);
}

/**
 * @param {Step} step
 * @param {Life | undefined} object
 */
function showBytecode(step, object) {
  const program = object && trace.programs[object.program];
  bytecodePane.show(program);
  setText("bytecode-name", object?.label ?? "");
  if (!object || !program) return;
  // Until RETURN_GENERATOR has made the object, the frame is the call's own.
  const isBeingMade = step.index < object.states[0][0];
  const isRunning = isBeingMade || threadRunning(object, step) !== null;
  const offset = isBeingMade
    ? program.find(([, opname]) => opname === "RETURN_GENERATOR")?.[0]
    : frameAt(object, step)?.offset;
  bytecodePane.light(isRunning ? [offset] : []);
  bytecodePane.light(isRunning ? [] : [offset], "waiting");
}

/** @param {Step} step */
function showMachinery(step) {
  const site = step.calls.at(-1);
  const mirrored = site && trace.functions[site.function];
  const names = step.calls.map((call) => trace.functions[call.function].c.name);
  if (step.hasOuterCalls) names.unshift("…");
  setText("c-calls", names.join(" › ") || NOT_IN_THE_MIRROR);
  setText("c-name", mirrored?.c.name ?? "");
  const link = findOne("#c-name", HTMLAnchorElement);
  link.hidden = !mirrored; // An empty link would still be a tab stop.
  if (mirrored) link.href = `${mirrored.cUrl}#L${site.cLines[0]}`;
  cPane.show(mirrored);
  cPane.light(site?.cLines ?? []);
  showExcerpt("mirror", mirrorPane, mirrored?.mirror, site?.mirrorLines ?? []);
  showExcerpt("go", goPane, mirrored?.go, site?.goLines ?? []);
  setText("gopy-name", mirrored?.gopy ? `gopy: ${mirrored.gopy}` : "");
}

/**
 * @param {string} id
 * @param {Listing<Excerpt>} pane
 * @param {Excerpt | undefined} excerpt
 * @param {number[]} lines
 */
function showExcerpt(id, pane, excerpt, lines) {
  setText(`${id}-name`, excerpt?.name ?? "");
  setText(`${id}-path`, excerpt ? `${excerpt.path}:${lines[0]}` : "");
  pane.show(excerpt);
  pane.light(lines);
}

/** @param {Step} step */
function showOutput(step) {
  const pane = byId("output");
  const count = countUpTo(trace.output, step.index, ([at]) => at);
  const skipped = Math.max(0, Math.floor(count / OUTPUT_PAGE) - 1) * OUTPUT_PAGE;
  if (pane.dataset.count !== String(count)) {
    pane.dataset.count = String(count);
    const shown = trace.output.slice(skipped, count);
    const lines = shown.map(([, stream, text]) => element("span", stream, text));
    update(pane, skipped ? [element("p", "muted", `(${skipped} earlier lines)`), ...lines] : lines);
    pane.scrollTop = pane.scrollHeight;
  }
  mark(pane, "lit", step.event === "output" ? [pane.lastElementChild] : []);
}
