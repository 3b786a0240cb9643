// The call stack, a card for each live object, the chains of delegation, and the state diagram.
"use strict";

const CARDS_SHOWN = 60;

const hasThreads = trace.steps.some((step) => step.thread);

/** @param {string[]} texts */
function valueChips(texts) {
  return texts.map((text) => element("span", "value", text));
}

/**
 * A button that shows a line of the program, and with an object, its instruction too.
 * @param {string} file
 * @param {number} line
 * @param {Life} [object]
 */
function placeButton(file, line, object) {
  const button = element("button", "place", `${file.split("/").at(-1)}:${line}`);
  Object.assign(button.dataset, { file, line }, object && { object: object.number });
  return Object.assign(button, { type: "button", title: `Show ${file}:${line}` });
}

/**
 * What a card's state and values do not say by themselves.
 * @param {Life} object
 * @param {Step} step
 */
function remarkOn(object, step) {
  const frame = frameAt(object, step);
  const thread = threadRunning(object, step);
  if (!frame) return "finished, and its frame released";
  if (thread !== null) return thread === step.thread ? "" : `running in ${threadName(thread)}`;
  if (valueAt(object.states, step.index) === "FRAME_EXECUTING") {
    return "marked as running, but its frame has not been entered";
  }
  return frame.is_stale ? "shared values may have changed since it last ran" : "";
}

/**
 * @param {Life} object
 * @param {Step} step
 */
function frameFields(object, step) {
  const frame = frameAt(object, step);
  const fields = element("dl");
  /** @type {(name: string, className: string, content: Node[], whenEmpty?: string) => void} */
  const add = (name, className, content, whenEmpty = "") => {
    const shown = content.length ? content : [whenEmpty];
    fields.append(element("dt", "", name), element("dd", className, ...shown));
  };
  if (!frame) return fields;
  if (frame.line !== null) {
    const verb = threadRunning(object, step) === null ? "waits at" : "at";
    add(verb, "where", [placeButton(object.source, frame.line, object)]);
  }
  const locals = Object.entries(frame.locals).map((pair) => pair.join(" = "));
  add("locals", "locals", valueChips(locals), "none");
  add("value stack", "values", valueChips(frame.stack), "empty");
  if (frame.handled) add("handling", "handled", valueChips([frame.handled]));
  return fields;
}

/**
 * @param {Life} object
 * @param {Step} step
 */
function card(object, step) {
  const state = valueAt(object.states, step.index) ?? "";
  const remark = remarkOn(object, step);
  const header = element(
    "header",
    "",
    element("b", "", object.label),
    element("span", "kind", object.kind.replace("_", " ")),
    element("span", `badge ${state}`, state.replace("FRAME_", "")),
  );
  const node = element("article", "card", header, frameFields(object, step));
  if (remark) header.after(element("p", "remark", remark));
  node.classList.toggle("parked", threadRunning(object, step) === null);
  node.classList.toggle("current", object === step.object);
  return node;
}

/**
 * @param {string} id
 * @param {HTMLElement[]} nodes
 * @param {string} whenEmpty
 */
function fillPane(id, nodes, whenEmpty) {
  const pane = byId(id);
  update(pane, nodes.length ? nodes : [element("p", "empty", whenEmpty)]);
  scrollPane(pane, findAll(".current", pane)[0]);
  return pane;
}

/** @param {Step} step */
function showStack(step) {
  const nodes = step.stack.map(([kind, text, file, line, object]) => {
    if (object !== null) return card(trace.objects[object], step);
    const place = file === null || line === null ? [] : [placeButton(file, line)];
    return element("div", `call ${kind}`, element("span", "", text), ...place);
  });
  const scope = hasThreads ? ` in ${threadName(step.thread)}` : "";
  byId("stack-thread").textContent = `innermost last${scope && `,${scope}`}`;
  const pane = fillPane("stack", nodes, `None of the program's code is running${scope}.`);
  pane.scrollTop = pane.scrollHeight;
}

/**
 * When there are too many items, the run of them around the one that matters.
 * @template T
 * @param {T[]} items
 * @param {T | undefined} centre
 */
function around(items, centre) {
  const index = centre === undefined ? 0 : items.indexOf(centre);
  const start = Math.max(0, Math.min(index - CARDS_SHOWN / 2, items.length - CARDS_SHOWN));
  return items.slice(start, start + CARDS_SHOWN);
}

/**
 * The live objects that are not on this thread's call stack, with the finished ones last.
 * @param {Step} step
 * @param {Chain[]} chains
 */
function offTheStack(step, chains) {
  return chains
    .flatMap((chain) => chain.objects)
    .filter((object) => threadRunning(object, step) !== step.thread)
    .sort((a, b) => Number(!frameAt(a, step)) - Number(!frameAt(b, step)));
}

/**
 * @param {Step} step
 * @param {Life[]} objects
 */
function showOffTheStack(step, objects) {
  const shown = around(objects, step.object);
  const nodes = shown.flatMap((object, index) => {
    const isLinked = frameAt(object, step)?.delegate === (shown[index + 1]?.number ?? NaN);
    return [card(object, step), ...(isLinked ? [element("p", "link", "↓ delegates to")] : [])];
  });
  const more = objects.length - shown.length;
  if (more) nodes.push(element("p", "empty", `and ${more} more`));
  fillPane("parked", nodes, "No frame is waiting.");
}

/**
 * @param {Step} step
 * @param {Chain[]} chains
 */
function showChains(step, chains) {
  const linked = chains.filter(({ objects, end }) => objects.length > 1 || end !== null);
  const current = linked.find(({ objects }) => objects.some((object) => object === step.object));
  const nodes = around(linked, current).map((chain) => {
    const labels = chain.objects.map((object) => object.label).concat(chain.end ?? []);
    const links = valueChips(labels).flatMap((chip, index) => (index ? [" → ", chip] : [chip]));
    return element("p", chain === current ? "chain current" : "chain", ...links);
  });
  fillPane("chains", nodes, "Nothing is delegating.");
}

/**
 * The transition is bold at the step that takes it, and dashed until the next one.
 * @param {Step} step
 */
function showStates(step) {
  const diagram = findOne("#states", SVGElement);
  const states = step.object?.states ?? [];
  const count = countUpTo(states, step.index, ([at]) => at);
  const [before, after] = [states[count - 2], states[count - 1]];
  const node = after && diagram.querySelector(`[data-state="${after[1]}"]`);
  const edge = before && diagram.querySelector(`[data-edge="${before[1]} ${after[1]}"]`);
  const isNow = after?.[0] === step.index;
  mark(diagram, "current", [node, isNow ? edge : null]);
  mark(diagram, "recent", [isNow ? null : edge]);
  setText("states-name", step.object?.label ?? "");
}
