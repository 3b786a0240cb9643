// A lane for each object, coloured by its frame state from the first step to the last. Marks on the
// lanes show where a task starts, a task is cancelled, or an exception passes.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
/** @type {Map<Life | undefined, HTMLElement>} */
const lanes = new Map();

/** @param {Life} object */
function laneShapes(object) {
  const end = object.freed === null ? trace.steps.length : object.freed + 1;
  /** @type {Record<string, string>} */
  const outlines = {};
  object.states.forEach(([from, state], index) => {
    const to = object.states[index + 1]?.[0] ?? end;
    outlines[TONES[state]] = `${outlines[TONES[state]] ?? ""}M${from} 0H${to}V1H${from}z`;
  });
  // The time spent executing may be narrower than a pixel, so it is drawn last, on top.
  const { executing, ...others } = outlines;
  return Object.entries(executing ? { ...others, executing } : others).map(([tone, outline]) => {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("class", tone);
    path.setAttribute("d", outline);
    return path;
  });
}

/** @param {(step: number) => void} onClick */
function buildTimeline(onClick) {
  const pane = byId("lanes");
  for (const object of everyObject) {
    const track = document.createElementNS(SVG, "svg");
    track.setAttribute("viewBox", `0 0 ${trace.steps.length} 1`);
    track.setAttribute("preserveAspectRatio", "none");
    track.append(...laneShapes(object));
    track.addEventListener("click", ({ clientX }) => {
      const { left, width } = track.getBoundingClientRect();
      onClick(Math.floor(((clientX - left) / width) * trace.steps.length));
    });
    const lane = element("div", "lane", nameTag(object.label), element("div", "track", track));
    lanes.set(object, pane.appendChild(lane));
  }
  for (const [index, kind] of trace.marks) {
    const { object, headline } = stepAt(index);
    const node = Object.assign(element("i", `mark ${kind}`), { title: headline });
    node.style.left = timelinePosition(index);
    node.addEventListener("click", () => onClick(index));
    lanes.get(object)?.lastElementChild?.append(node);
  }
  if (!lanes.size) pane.append(element("p", "empty", "No generator or coroutine was traced."));
}

/** @param {number} index */
function timelinePosition(index) {
  return `${((index + 0.5) / trace.steps.length) * 100}%`;
}

/**
 * The step of the nearest mark after or before a step, among the kinds that are shown.
 * @param {number} from
 * @param {number} direction
 */
function markBeyond(from, direction) {
  const kinds = findAll("[data-marks][aria-pressed=true]").map((button) => button.dataset.marks);
  const beyond = trace.marks.filter(
    ([at, kind]) => (at - from) * direction > 0 && kinds.includes(kind),
  );
  return beyond.at(direction > 0 ? 0 : -1)?.[0];
}

/** @param {Step} step */
function showTimeline(step) {
  byId("cursor").style.left = timelinePosition(step.index);
  byId("previous-mark").ariaDisabled = String(markBeyond(step.index, -1) === undefined);
  byId("next-mark").ariaDisabled = String(markBeyond(step.index, 1) === undefined);
  mark(byId("lanes"), "current", [lanes.get(step.object)]);
  scrollPane(byId("lanes"), lanes.get(step.object));
}
