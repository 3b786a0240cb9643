// The trace, and the few helpers that the viewer's other scripts share.
"use strict";

const trace = JSON.parse(document.getElementById("data").textContent);

const TONES = {
  FRAME_CREATED: "created",
  FRAME_SUSPENDED: "suspended",
  FRAME_SUSPENDED_YIELD_FROM: "delegating",
  FRAME_EXECUTING: "executing",
  FRAME_COMPLETED: "finished",
  FRAME_CLEARED: "finished",
};

// Like replaceChildren, but a child that is already right stays, and is not laid out again.
function update(parent, nodes) {
  const old = [...parent.children];
  nodes.forEach((node, index) => {
    if (index >= old.length) parent.append(node);
    else if (!node.isEqualNode(old[index])) old[index].replaceWith(node);
  });
  for (const node of old.slice(nodes.length)) node.remove();
}

// A step is stored as a row of numbers, which index the trace's tables.
function stepAt(index) {
  const [level, event, headline, note, object, file, line, calls, stack] = trace.steps[index];
  return {
    index,
    level,
    object,
    line,
    stack,
    event: trace.texts[event],
    headline: trace.texts[headline],
    note: trace.texts[note],
    file: trace.files[file] ?? null,
    calls: trace.calls[calls].map((site) => trace.sites[site]),
  };
}

// How many of some items, in order of step, have happened by a step.
function countUpTo(items, step, stepOf = (item) => item[0]) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stepOf(items[middle]) <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

// The newest [step, value] entry of a history at a step.
function entryAt(history, step) {
  return history[countUpTo(history, step) - 1];
}

function stateAt(object, step) {
  return entryAt(object.states, step)?.[1];
}

function frameAt(object, step) {
  return trace.frames[entryAt(object.frames, step)?.[1]] ?? null;
}

// Scroll a pane, and nothing outside it, until a row is well inside it.
function reveal(pane, node) {
  if (!node) return;
  const margin = Math.min(32, (pane.clientHeight - node.offsetHeight) / 4);
  const above = node.offsetTop - margin < pane.scrollTop;
  const below = node.offsetTop + node.offsetHeight + margin > pane.scrollTop + pane.clientHeight;
  if (above || below) {
    pane.scrollTop = node.offsetTop - Math.max(0, (pane.clientHeight - node.offsetHeight) / 2);
  }
}

// Give a class to just these nodes, of all those inside a container.
function mark(container, className, nodes) {
  for (const node of container.querySelectorAll(`.${className}`)) node.classList.remove(className);
  for (const node of nodes) node?.classList.add(className);
}
