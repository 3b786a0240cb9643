// A lane for each object, coloured by its frame state from the first step to the last.
"use strict";

const SVG = "http://www.w3.org/2000/svg";
const lanes = new Map();

function laneShapes(object) {
  const end = object.freed === null ? trace.steps.length : object.freed + 1;
  const outlines = {};
  object.states.forEach(([from, state], index) => {
    const to = object.states[index + 1]?.[0] ?? end;
    outlines[TONES[state]] = `${outlines[TONES[state]] ?? ""}M${from} 0H${to}V1H${from}z`;
  });
  // A run may be narrower than a pixel, so runs go on top.
  const tones = Object.keys(outlines).sort((a, b) => (a === "executing") - (b === "executing"));
  return tones.map((tone) => {
    const path = document.createElementNS(SVG, "path");
    path.setAttribute("class", tone);
    path.setAttribute("d", outlines[tone]);
    return path;
  });
}

function buildTimeline(goTo) {
  const pane = byId("lanes");
  for (const object of everyObject) {
    const track = document.createElementNS(SVG, "svg");
    track.setAttribute("viewBox", `0 0 ${trace.steps.length} 1`);
    track.setAttribute("preserveAspectRatio", "none");
    track.append(...laneShapes(object));
    const label = Object.assign(element("span", "", object.label), { title: object.label });
    lanes.set(object.number, pane.appendChild(element("div", "lane", label, track)));
  }
  if (!lanes.size) pane.append(element("p", "empty", "The program made no generator or coroutine."));
  pane.addEventListener("click", (click) => {
    const box = click.target.closest("svg")?.getBoundingClientRect();
    if (box) goTo(Math.floor(((click.clientX - box.left) / box.width) * trace.steps.length));
  });
}

function showTimeline(step) {
  byId("cursor").style.left = `${((step.index + 0.5) / trace.steps.length) * 100}%`;
  mark(byId("lanes"), "current", [lanes.get(step.object)]);
  reveal(byId("lanes"), lanes.get(step.object));
}
