// The call stack, a card for each live object, the chains of delegation, and the state diagram.
"use strict";

const CARDS_SHOWN = 60;
const CALLS_SHOWN = 60;

// The call stack at a step, outermost first. An entry links to the one beneath it.
function callStack(step) {
  const entries = [];
  for (let entry = trace.stack[step.stack]; entry; entry = trace.stack[entry.below]) entries.push(entry);
  return entries.reverse();
}

function liveObjects(step) {
  const isLive = (object) => object.states[0][0] <= step.index && step.index <= (object.freed ?? Infinity);
  return everyObject.filter(isLive);
}

const everyObject = Object.values(trace.objects);

function values(texts, whenEmpty) {
  return texts.length ? texts.map((text) => element("span", "value", text)) : [whenEmpty];
}

function card(object, step, isRunning) {
  const state = stateAt(object, step.index);
  const frame = frameAt(object, step.index);
  const header = element(
    "header",
    "",
    element("b", "", object.label),
    element("span", "kind", object.kind.replace("_", " ")),
    element("span", `badge ${TONES[state]}`, state.replace("FRAME_", "")),
  );
  const fields = element("dl");
  const add = (name, className, content) =>
    fields.append(element("dt", "", name), element("dd", className, ...content));
  if (frame) {
    add("locals", "locals", values(Object.entries(frame.locals).map((pair) => pair.join(" = ")), "none"));
    add("stack", "values", values(frame.stack, "empty"));
    if (frame.handled) add("handling", "handled", values([frame.handled]));
  }
  const node = element("article", isRunning ? "card" : "card parked", header, fields);
  if (!frame) header.after(element("p", "remark", "finished, and its frame released"));
  if (!isRunning && state === "FRAME_EXECUTING") {
    header.after(element("p", "remark", "marked as running, but its frame has not been entered"));
  }
  node.classList.toggle("current", object.number === step.object);
  node.dataset.object = object.label;
  return node;
}

function fill(id, nodes, whenEmpty) {
  const pane = byId(id);
  update(pane, nodes.length ? nodes : [element("p", "empty", whenEmpty)]);
  return pane;
}

function showStack(step, entries) {
  const hidden = Math.max(0, entries.length - CALLS_SHOWN);
  const nodes = entries.slice(hidden).map((entry) => {
    if (entry.kind === "frame") return card(trace.objects[entry.object], step, true);
    return element("div", `call ${entry.kind}`, element("span", "", entry.text), element("span", "muted", entry.where));
  });
  if (hidden) nodes.unshift(element("p", "empty", `${hidden} outer calls`));
  const pane = fill("stack", nodes, "None of the program's code is running.");
  pane.scrollTop = pane.scrollHeight;
}

// Each live object is in one chain: a delegator, its delegate, and so on. Most are one long.
function chainsOf(live, step) {
  const delegateOf = (object) => frameAt(object, step.index)?.delegate ?? null;
  const unplaced = new Set(live);
  const delegates = new Set(live.map(delegateOf));
  const heads = live.filter((object) => !delegates.has(object.number));
  const chains = [];
  for (const head of [...heads, ...live]) {
    const objects = [];
    let next = head.number;
    while (typeof next === "number" && unplaced.delete(trace.objects[next])) {
      objects.push(trace.objects[next]);
      next = delegateOf(objects.at(-1));
    }
    const end = typeof next === "number" ? trace.objects[next]?.label ?? `#${next}` : next;
    if (objects.length) chains.push({ objects, end });
  }
  return chains;
}

// When there are too many items, the run of them around the one that matters.
function around(items, index) {
  const start = Math.max(0, Math.min(index - CARDS_SHOWN / 2, items.length - CARDS_SHOWN));
  return items.slice(start, start + CARDS_SHOWN);
}

function showParked(step, parked) {
  const shown = around(parked, parked.indexOf(trace.objects[step.object]));
  const nodes = shown.flatMap((object, index) => {
    const isLinked = frameAt(object, step.index)?.delegate === (shown[index + 1]?.number ?? NaN);
    return [card(object, step, false), ...(isLinked ? [element("p", "link", "↓ delegates to")] : [])];
  });
  if (shown.length < parked.length) nodes.push(element("p", "empty", `and ${parked.length - shown.length} more`));
  const pane = fill("parked", nodes, "No frame is waiting.");
  reveal(pane, pane.querySelector(".current"));
}

function showChains(step, chains) {
  const linked = chains.filter(({ objects, end }) => objects.length > 1 || end !== null);
  const current = linked.findIndex(({ objects }) => objects.includes(trace.objects[step.object]));
  const nodes = around(linked, current).map((chain) => {
    const labels = [...chain.objects.map((object) => object.label), ...(chain.end === null ? [] : [chain.end])];
    const className = chain === linked[current] ? "chain current" : "chain";
    return element("p", className, ...values(labels).flatMap((value, index) => (index ? [" → ", value] : [value])));
  });
  const pane = fill("chains", nodes, "Nothing is delegating.");
  reveal(pane, pane.querySelector(".current"));
}

// The transition is bold at the step that takes it, and dashed until the next one.
function showStates(step) {
  const diagram = findOne("#states", SVGElement);
  const object = trace.objects[step.object];
  const count = object ? countUpTo(object.states, step.index) : 0;
  const [before, after] = [object?.states[count - 2], object?.states[count - 1]];
  const node = after && diagram.querySelector(`[data-state="${after[1]}"]`);
  const edge = before && diagram.querySelector(`[data-edge="${before[1]} ${after[1]}"]`);
  const isNow = after?.[0] === step.index;
  mark(diagram, "current", [node, isNow ? edge : null]);
  mark(diagram, "recent", [isNow ? null : edge]);
  byId("states-name").textContent = object?.label ?? "";
}
