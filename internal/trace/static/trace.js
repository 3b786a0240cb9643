// The trace, and how everything stands at a step.
"use strict";

/**
 * Reads what `packed` in page.py wrote.
 * @param {unknown[]} table
 * @returns {Trace}
 */
function unpack(table) {
  /** @type {any[]} */
  const values = [];
  for (const flat of table) {
    const [keys, ...items] = Array.isArray(flat) ? flat.map((position) => values[position]) : [];
    const entries = keys && items.map((item, n) => [keys[n], item]);
    values.push(entries ? Object.fromEntries(entries) : Array.isArray(flat) ? items : flat);
  }
  return values.at(-1);
}

const trace = unpack(JSON.parse(byId("data").textContent));
const everyObject = Object.values(trace.objects);

/**
 * @param {number} index
 * @returns {Step}
 */
function stepAt(index) {
  const step = trace.steps[index];
  return { ...step, index, object: trace.objects[String(step.number)] };
}

/**
 * How many of some items, in order of step, have happened by a step.
 * @template T
 * @param {T[]} items
 * @param {number} step
 * @param {(item: T) => number} stepOf
 */
function countUpTo(items, step, stepOf) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (stepOf(items[middle]) <= step) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * @template T
 * @param {Changes<T>} changes
 * @param {number} step
 * @returns {T | undefined}
 */
function valueAt(changes, step) {
  return changes[countUpTo(changes, step, ([at]) => at) - 1]?.[1];
}

/**
 * @param {Life} object
 * @param {Step} step
 */
function frameAt(object, step) {
  return valueAt(object.frames, step.index);
}

/**
 * The thread that has an object's frame on its call stack, or null.
 * @param {Life} object
 * @param {Step} step
 */
function threadRunning(object, step) {
  return valueAt(object.running_in, step.index) ?? null;
}

/**
 * Each live object is in one chain. Most are one long.
 * @param {Step} step
 * @returns {Chain[]}
 */
function chainsAt(step) {
  const live = everyObject.filter(
    ({ states, freed }) => states[0][0] <= step.index && step.index <= (freed ?? Infinity),
  );
  /** @param {Life} object */
  const delegateOf = (object) => frameAt(object, step)?.delegate ?? null;
  const unplaced = new Set(live);
  const delegates = new Set(live.map(delegateOf));
  const heads = live.filter((object) => !delegates.has(object.number));
  const chains = [];
  for (const head of [...heads, ...live]) {
    const objects = [];
    /** @type {Frame["delegate"]} */
    let next = head.number;
    while (typeof next === "number" && unplaced.delete(trace.objects[next])) {
      objects.push(trace.objects[next]);
      next = delegateOf(trace.objects[next]);
    }
    const end = typeof next === "number" ? (trace.objects[next]?.label ?? `#${next}`) : next;
    if (objects.length) chains.push({ objects, end });
  }
  return chains;
}

/** @param {number} thread */
function threadName(thread) {
  return thread ? `thread ${thread}` : "the main thread";
}
