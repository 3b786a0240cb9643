// The panes of text: the program, its bytecode and its output, the C, the mirror and the Go.
"use strict";

// Lines of output. The pane holds the page that is being printed, and the one before.
const OUTPUT_PAGE = 250;

/** @type {Map<string, string>} The HTML that each pane holds. */
const listings = new Map();

/**
 * Like replaceChildren, but a child that is already right stays, and is not laid out again.
 * @param {Element} parent
 * @param {Element[]} nodes
 */
function update(parent, nodes) {
  const old = [...parent.children];
  nodes.forEach((node, index) => {
    if (index >= old.length) parent.append(node);
    else if (!node.isEqualNode(old[index])) old[index].replaceWith(node);
  });
  for (const node of old.slice(nodes.length)) node.remove();
}

/**
 * Set an element's text. The whole of it is also its tooltip, since it may be cut to fit.
 * @param {string} id
 * @param {string} text
 */
function setText(id, text) {
  Object.assign(byId(id), { textContent: text, title: text });
}

/**
 * @param {string} id
 * @param {string} html It was escaped and highlighted when the page was written.
 */
function showListing(id, html = "") {
  if (listings.get(id) !== html) byId(id).innerHTML = html;
  listings.set(id, html);
}

/**
 * @param {string} id
 * @param {(number | null | undefined)[]} numbers
 */
function light(id, numbers, className = "lit") {
  const rows = numbers.flatMap((number) => findAll(`#${id} [data-number="${number}"]`));
  mark(byId(id), className, rows);
  scrollPane(byId(id), rows[0]);
}

/**
 * @param {Step} step
 * @param {string} file
 * @param {Life[]} waiting The objects whose frames are off the stack. Their lines get a tag.
 */
function showSource(step, file, waiting) {
  showListing("source", trace.files.find(([name]) => name === file)?.[1]);
  setText("program-name", file);
  byId("no-line").hidden = step.file !== null;
  for (const tag of findAll("#source .waiter")) tag.remove();
  const here = waiting.filter((object) => object.source === file);
  for (const [line, objects] of Map.groupBy(here, (object) => frameAt(object, step)?.line)) {
    const title = objects.length > 1 ? `${objects.length} wait` : `${objects[0].label} waits`;
    const tag = Object.assign(element("span", "keep-end waiter", element("bdi", "", title)), {
      title,
    });
    document.querySelector(`#source [data-number="${line}"] .text`)?.append(tag);
  }
  light("source", [], "sought");
  light("source", file === step.file ? [step.line] : []);
}

/**
 * @param {Step} step
 * @param {Life | undefined} object
 */
function showBytecode(step, object) {
  showListing("bytecode", object && trace.programs[object.program]);
  setText("bytecode-name", object?.label ?? "");
  if (!object) return;
  // Until RETURN_GENERATOR has made the object, the frame is the call's own.
  const isBeingMade = step.index < object.states[0][0];
  const isRunning = isBeingMade || threadRunning(object, step) !== null;
  const first = findAll("#bytecode .row").find((row) =>
    row.textContent.includes("RETURN_GENERATOR"),
  );
  const offset = isBeingMade ? Number(first?.dataset.number) : frameAt(object, step)?.offset;
  light("bytecode", isRunning ? [offset] : []);
  light("bytecode", isRunning ? [] : [offset], "waiting");
}

/** @param {Step} step */
function showMachinery(step) {
  const call = step.calls.at(-1);
  for (const [id, excerpt] of Object.entries({ c: call?.c, mirror: call?.mirror, go: call?.go })) {
    setText(`${id}-name`, excerpt?.name ?? "");
    if (id !== "c") setText(`${id}-path`, excerpt ? `${excerpt.path}:${excerpt.lines[0]}` : "");
    showListing(id, excerpt?.html);
    light(id, excerpt?.lines ?? []);
  }
  const names = step.calls.map(({ c }) => c.name);
  if (step.hasOuterCalls) names.unshift("…");
  setText("c-calls", names.join(" › ") || "Outside the mirror");
  setText("gopy-name", call?.gopy ? `gopy: ${call.gopy}` : "");
  // An empty link would still be a tab stop.
  Object.assign(byId("c-name"), { hidden: !call, href: call?.permalink ?? "" });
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
