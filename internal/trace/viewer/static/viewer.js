// Stepping: the buttons, the keys, the slider and the URL's fragment.
"use strict";

const UNITS = ["events", "opcodes", "lines"];
// Browsers stop following a page that changes its address many times a second.
const ADDRESS_INTERVAL = 100;

// For each step size, the steps that it stops at. A finer one stops at the coarser ones' too.
const stops = UNITS.map((_, unit) => [...trace.steps.keys()].filter((index) => trace.steps[index][0] <= unit));
let current = 0;
let unit = 0;
let addressTimer = null;

// Which stop the current step is at, or has just passed.
function stopNumber() {
  return countUpTo(stops[unit], current, (index) => index) - 1;
}

function show() {
  const step = stepAt(current);
  const entries = callStack(step);
  const running = new Set(entries.filter((entry) => entry.kind === "frame").map((entry) => entry.object));
  const chains = chainsOf(liveObjects(step), step);
  const parked = chains.flatMap((chain) => chain.objects).filter((object) => !running.has(object.number));
  parked.sort((a, b) => !frameAt(a, current) - !frameAt(b, current)); // finished ones last
  for (const id of ["event", "headline", "note"]) byId(id).textContent = step[id];
  showControls();
  showSource(step, around(parked, parked.indexOf(trace.objects[step.object])));
  showBytecode(step, running);
  showMachinery(step);
  showOutput(step);
  showStack(step, entries);
  showParked(step, parked);
  showChains(step, chains);
  showStates(step);
  showTimeline(step);
}

function showControls() {
  const last = stops[unit].length - 1;
  Object.assign(byId("slider"), { max: last, value: stopNumber() });
  byId("position").textContent = `Step ${stopNumber()} of ${last}`;
  byId("first").disabled = byId("back").disabled = current === 0;
  byId("last").disabled = byId("forward").disabled = current >= stops[unit][last];
  UNITS.forEach((name, index) => byId(`by-${name}`).setAttribute("aria-pressed", index === unit));
}

function writeAddress() {
  const fragment = `#step=${current}${unit ? `&by=${UNITS[unit]}` : ""}`;
  if (addressTimer !== null || location.hash === fragment) return;
  history.replaceState(null, "", fragment);
  addressTimer = setTimeout(() => {
    addressTimer = null;
    // If the reader has changed the address, its hashchange event may still be on the way.
    if (location.hash === fragment) writeAddress();
  }, ADDRESS_INTERVAL);
}

function readAddress() {
  const fields = new URLSearchParams(location.hash.slice(1));
  if (fields.has("step")) {
    unit = clamp(UNITS.indexOf(fields.get("by")), trace.level);
    current = clamp(Number.parseInt(fields.get("step"), 10) || 0, trace.steps.length - 1);
  }
  show();
}

function clamp(number, most) {
  return Math.max(0, Math.min(number, most));
}

function goTo(index) {
  current = clamp(index, trace.steps.length - 1);
  show();
  writeAddress();
}

function goToStop(number) {
  goTo(stops[unit][clamp(number, stops[unit].length - 1)]);
}

function move(count) {
  const isBetweenStops = stops[unit][stopNumber()] !== current;
  goToStop(stopNumber() + count + (count < 0 && isBetweenStops ? 1 : 0));
}

function setUnit(chosen) {
  if (chosen > trace.level) return;
  unit = chosen;
  goTo(current);
}

const KEYS = {
  ArrowRight: () => move(1),
  ArrowLeft: () => move(-1),
  Home: () => goToStop(0),
  End: () => goToStop(Infinity),
  1: () => setUnit(0),
  2: () => setUnit(1),
  3: () => setUnit(2),
};

addEventListener("keydown", (press) => {
  if (press.altKey || press.ctrlKey || press.metaKey || !(press.key in KEYS)) return;
  press.preventDefault();
  KEYS[press.key]();
});
addEventListener("hashchange", readAddress);
byId("first").addEventListener("click", KEYS.Home);
byId("back").addEventListener("click", KEYS.ArrowLeft);
byId("forward").addEventListener("click", KEYS.ArrowRight);
byId("last").addEventListener("click", KEYS.End);
byId("slider").addEventListener("input", (change) => goToStop(change.target.valueAsNumber));
UNITS.forEach((name, index) => byId(`by-${name}`).addEventListener("click", () => setUnit(index)));

buildTimeline((index) => goToStop(countUpTo(stops[unit], index, (stop) => stop) - 1));
readAddress();
