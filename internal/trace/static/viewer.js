// Stepping: the buttons, the keys, the slider and the address.
"use strict";

const UNITS = ["events", "opcodes", "lines"];
// Milliseconds. Browsers stop following a page that changes its address many times a second.
const ADDRESS_INTERVAL = 100;

// For each step size, the steps that it stops at. A finer one stops at the coarser ones' too.
const stops = UNITS.map((_, size) =>
  [...trace.steps.keys()].filter((index) => trace.steps[index].level <= size),
);
const slider = findOne("#slider", HTMLInputElement);
let current = 0;
let unit = 0;
let addressTimer = 0;

function show() {
  const step = stepAt(current);
  const chains = chainsAt(step);
  const parked = offTheStack(step, chains);
  byId("event").textContent = step.event;
  setText("headline", step.headline);
  setText("note", step.note);
  showControls();
  showSource(step, step.file ?? step.object?.source ?? trace.files[0]?.[0] ?? "", parked);
  showBytecode(step, step.object);
  showMachinery(step);
  showOutput(step);
  showStack(step);
  showOffTheStack(step, parked);
  showChains(step, chains);
  showStates(step);
  showTimeline(step);
}

/**
 * Show the line that a card or a call names, and stay at this step.
 * @param {DOMStringMap} place
 */
function showPlace({ file = "", line, object }) {
  const step = stepAt(current);
  if (hiddenPanes.has("program")) togglePane("program");
  showSource(step, file, offTheStack(step, chainsAt(step)));
  light("source", [Number(line)], "sought");
  if (object) showBytecode(step, trace.objects[object]);
}

function showControls() {
  const last = stops[unit].length - 1;
  Object.assign(slider, { max: last, value: stopAt(current) });
  byId("position").textContent = `Step ${current} of ${trace.steps.length - 1}`;
  // A button that is really disabled would drop the keyboard's focus.
  for (const id of ["first", "back"]) byId(id).ariaDisabled = String(current === 0);
  for (const id of ["forward", "last"])
    byId(id).ariaDisabled = String(current >= stops[unit][last]);
  for (const name of UNITS) byId(`by-${name}`).ariaPressed = String(name === UNITS[unit]);
}

// The address

function writeAddress() {
  const fragment = `#step=${current}${unit ? `&by=${UNITS[unit]}` : ""}`;
  if (addressTimer || location.hash === fragment) return;
  history.replaceState(null, "", fragment);
  addressTimer = setTimeout(() => {
    addressTimer = 0;
    // If the reader has changed the address, its hashchange event may still be on the way.
    if (location.hash === fragment) writeAddress();
  }, ADDRESS_INTERVAL);
}

function readAddress() {
  clearTimeout(addressTimer);
  addressTimer = 0;
  const fields = new URLSearchParams(location.hash.slice(1));
  unit = clamp(UNITS.indexOf(fields.get("by") ?? ""), trace.level);
  current = clamp(Number.parseInt(fields.get("step") ?? "", 10) || 0, trace.steps.length - 1);
  show();
}

// Moving

/**
 * @param {number} number
 * @param {number} most
 */
function clamp(number, most) {
  return Math.max(0, Math.min(number, most));
}

/**
 * Which stop a step is at, or has just passed.
 * @param {number} step
 */
function stopAt(step) {
  return countUpTo(stops[unit], step, (index) => index) - 1;
}

/** @param {number} step */
function goTo(step) {
  current = step;
  show();
  writeAddress();
}

/** @param {number} number */
function goToStop(number) {
  goTo(stops[unit][clamp(number, stops[unit].length - 1)]);
}

function forward() {
  goTo(stops[unit][stopAt(current) + 1] ?? current);
}

function back() {
  goToStop(stopAt(current - 1));
}

/** @param {number} chosen */
function setUnit(chosen) {
  if (chosen > trace.level) return;
  unit = chosen;
  goTo(current);
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowRight: forward,
  ArrowLeft: back,
  Home: () => goToStop(0),
  End: () => goToStop(Infinity),
  n: () => goTo(markBeyond(current, 1) ?? current),
  p: () => goTo(markBeyond(current, -1) ?? current),
  1: () => setUnit(0),
  2: () => setUnit(1),
  3: () => setUnit(2),
};

addEventListener("keydown", (press) => obeyKey(press, KEYS));
addEventListener("hashchange", readAddress);
byId("first").addEventListener("click", KEYS.Home);
byId("back").addEventListener("click", back);
byId("forward").addEventListener("click", forward);
byId("last").addEventListener("click", KEYS.End);
byId("next-mark").addEventListener("click", KEYS.n);
byId("previous-mark").addEventListener("click", KEYS.p);
for (const button of findAll("[data-marks]")) {
  button.addEventListener("click", () => {
    const isHidden = byId("lanes").classList.toggle(`without-${button.dataset.marks}`);
    button.ariaPressed = String(!isHidden);
    show();
  });
}
slider.addEventListener("input", () => goToStop(slider.valueAsNumber));
for (const [size, name] of UNITS.entries()) {
  byId(`by-${name}`).addEventListener("click", () => setUnit(size));
}
for (const button of findAll("[data-shows]")) {
  button.addEventListener("click", () => {
    togglePane(button.dataset.shows ?? "");
    show(); // Rows wrap anew, so each pane must find its lit line again.
  });
}
byId("lanes").addEventListener("click", (click) => {
  const step = stepUnder(click);
  if (step !== null) goToStop(stopAt(step));
});
byId("frames").addEventListener("click", ({ target }) => {
  if (target instanceof HTMLElement && target.matches(".place")) showPlace(target.dataset);
});

showPanes();
readAddress();
