// The timeline's cursor, and its marks for a task's start, a cancellation and an exception.
"use strict";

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
  byId("cursor").style.left = `${((step.index + 0.5) / trace.steps.length) * 100}%`;
  byId("previous-mark").ariaDisabled = String(markBeyond(step.index, -1) === undefined);
  byId("next-mark").ariaDisabled = String(markBeyond(step.index, 1) === undefined);
  const lane = document.getElementById(`lane-${step.number}`) ?? undefined;
  mark(byId("lanes"), "current", [lane]);
  scrollPane(byId("lanes"), lane);
}

/**
 * The step that was clicked in a lane, if any.
 * @param {MouseEvent} click
 */
function stepUnder({ target, clientX }) {
  if (target instanceof HTMLElement && target.dataset.step) return Number(target.dataset.step);
  const track = target instanceof Element && target.closest(".track")?.getBoundingClientRect();
  return track ? Math.floor(((clientX - track.left) / track.width) * trace.steps.length) : null;
}
