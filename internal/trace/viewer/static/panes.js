// The panes of text: the program, its bytecode and its output, the C, and the mirror.
"use strict";

// Lines of output. The pane holds the page that is being printed, and the one before.
const OUTPUT_PAGE = 250;

// A pane that shows one of many numbered listings. Each is built when it is first needed.
class Listing {
  constructor(id, build) {
    this.pane = byId(id);
    this.build = build;
    this.built = new Map();
    this.rows = new Map();
  }

  show(subject) {
    if (subject === this.subject) return;
    if (!this.built.has(subject)) this.built.set(subject, new Map(subject ? this.build(subject) : []));
    this.subject = subject;
    this.rows = this.built.get(subject);
    const content = document.createDocumentFragment();
    for (const row of this.rows.values()) content.append(row);
    this.pane.replaceChildren(content);
  }

  light(numbers, className = "lit") {
    const rows = numbers.map((number) => this.rows.get(number)).filter(Boolean);
    mark(this.pane, className, rows);
    reveal(this.pane, rows[0]);
  }
}

function row(number, ...content) {
  return element("div", "row", element("span", "number", number), element("span", "text", ...content));
}

// `lines` were escaped and highlighted when the page was written.
function highlightedRows(lines, first, numbering = String) {
  return lines.map((html, index) => {
    const node = row(numbering(first + index));
    node.lastChild.innerHTML = html;
    return [first + index, node];
  });
}

function permalink(mirrored, line, text = String(line)) {
  const link = element("a", "", text);
  return Object.assign(link, { href: `${mirrored.cUrl}#L${line}`, target: "_blank", rel: "noreferrer", tabIndex: -1 });
}

function cRows(mirrored) {
  if (mirrored.cText) {
    return highlightedRows(mirrored.cText, mirrored.cStart, (line) => permalink(mirrored, line));
  }
  return mirrored.outline.map(([line, ours]) => {
    const link = permalink(mirrored, line, `${mirrored.cFile}:${line}`);
    return [line, element("div", "row outline", link, element("span", "muted", `mirror, line ${ours}`))];
  });
}

function range(first, last) {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

const sourcePane = new Listing("source", (file) =>
  file.lines ? highlightedRows(file.lines, 1) : [[0, element("p", "empty", "This source is not available.")]],
);
const bytecodePane = new Listing("bytecode", (instructions) =>
  instructions.map(([offset, opname, argument]) => [
    offset,
    row(String(offset), `${opname} `, element("span", "muted", argument)),
  ]),
);
const cPane = new Listing("c", cRows);
const mirrorPane = new Listing("mirror", (mirrored) => highlightedRows(mirrored.text, mirrored.start));

// `paused` holds the objects whose frames are off the stack. Their lines get a tag.
function showSource(step, paused) {
  const file = step.file ?? sourcePane.subject ?? trace.files[0];
  sourcePane.show(file);
  byId("program-name").textContent = file?.name ?? "";
  for (const node of sourcePane.pane.querySelectorAll("[data-paused]")) delete node.dataset.paused;
  for (const object of paused) {
    const node = trace.files[object.file] === file && sourcePane.rows.get(frameAt(object, step.index)?.line);
    if (node) node.dataset.paused = [node.dataset.paused, object.label].filter(Boolean).join(" ");
  }
  sourcePane.light([step.line]);
}

function showBytecode(step, running) {
  const object = trace.objects[step.object];
  const offset = object && frameAt(object, step.index)?.offset;
  const isRunning = running.has(step.object);
  bytecodePane.show(trace.programs[object?.program]);
  byId("bytecode-name").textContent = object?.label ?? "";
  bytecodePane.light(isRunning ? [offset] : []);
  bytecodePane.light(isRunning ? [] : [offset], "waiting");
}

function showMachinery(step) {
  const site = step.calls.at(-1);
  const mirrored = trace.functions[site?.function];
  const names = step.calls.map((call) => trace.functions[call.function].cSymbol);
  byId("c-calls").textContent = names.join(" › ") || "No generator code is running.";
  byId("mirror-path").textContent = mirrored ? `${mirrored.path}:${site.line}` : "No generator code is running.";
  byId("c-name").textContent = mirrored?.cSymbol ?? "";
  byId("c-name").href = mirrored ? `${mirrored.cUrl}#L${site.cLines[0]}` : "#";
  byId("mirror-name").textContent = mirrored?.name ?? "";
  byId("c-go").textContent = mirrored?.goActual ? `gopy: ${mirrored.goActual}` : "";
  byId("mirror-go").textContent = mirrored?.goDocumented ? `gopy's docs: ${mirrored.goDocumented}` : "";
  cPane.show(mirrored);
  mirrorPane.show(mirrored);
  cPane.light(site?.cLines ?? []);
  mirrorPane.light(site ? range(site.line, site.endLine) : []);
}

function showOutput(step) {
  const pane = byId("output");
  const count = countUpTo(trace.output, step.index);
  const skipped = Math.max(0, Math.floor(count / OUTPUT_PAGE) - 1) * OUTPUT_PAGE;
  if (pane.dataset.count !== String(count)) {
    pane.dataset.count = count;
    const lines = trace.output.slice(skipped, count).map(([, stream, text]) => element("span", stream, text));
    update(pane, skipped ? [element("p", "muted", `(${skipped} earlier lines)`), ...lines] : lines);
    pane.scrollTop = pane.scrollHeight;
  }
  mark(pane, "lit", step.event === "output" ? [pane.lastChild] : []);
}
