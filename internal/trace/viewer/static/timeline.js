// A lane for each object, coloured by its frame state from the first step to the last.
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
  // A run may be narrower than a pixel, so runs go on top.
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
    lanes.set(object, pane.appendChild(element("div", "lane", nameTag(object.label), track)));
  }
  if (!lanes.size) pane.append(element("p", "empty", "No generator or coroutine was traced."));
}

/** @param {Step} step */
function showTimeline(step) {
  byId("cursor").style.left = `${((step.index + 0.5) / trace.steps.length) * 100}%`;
  mark(byId("lanes"), "current", [lanes.get(step.object)]);
  reveal(byId("lanes"), lanes.get(step.object));
}
