// The lines of code: which correspond, which is selected, and where the reader is among them.
"use strict";

const reader = byId("reader");
const cards = findAll(".card");

/** @param {EventTarget | null} target */
function lineHolding(target) {
  const line = target instanceof Element && target.closest("[data-line]");
  return line instanceof HTMLElement ? line : null;
}

/**
 * Each line lists the mirror's statements that it stands for. Lines that share one correspond.
 * @param {"lit" | "selected"} className
 * @param {(HTMLElement | null)[]} lines
 */
function markWithCounterparts(className, lines) {
  const marked = lines.flatMap((line) => {
    const ties = line?.dataset.ties?.split(" ") ?? [];
    const card = line?.closest(".card");
    return card ? [line, ...ties.flatMap((tie) => findAll(`[data-ties~="${tie}"]`, card))] : [];
  });
  mark(reader, className, marked);
}

/**
 * Selects a line and puts it in the address, without moving the page.
 * @param {HTMLElement} line
 */
function pick(line) {
  history.replaceState(null, "", `#${encodeURI(line.id)}`);
  markWithCounterparts("selected", [line]);
  findOne(".number", HTMLElement, line).focus({ preventScroll: true });
}

/** @param {HTMLElement} target */
function bringIntoView(target) {
  target.closest("details")?.setAttribute("open", "");
  (target.closest(".row") ?? target).scrollIntoView();
}

/** The index of the card whose heading is at the top of the window. Above the first, it is -1. */
function cardInView() {
  return cards.findLastIndex((card) => card.getBoundingClientRect().top < 40);
}

/** @param {Element} row */
function isInView(row) {
  const heading = row.closest(".card")?.querySelector("header")?.getBoundingClientRect();
  const { top, bottom, height } = row.getBoundingClientRect();
  return height > 0 && top >= Math.max(0, heading?.bottom ?? 0) - 1 && bottom <= innerHeight + 1;
}

function selectedRow() {
  return findAll(".row:has(> .selected)").find(isInView);
}

/**
 * The next row after another, or before it. With no other, the first in the window, or the last.
 * @param {string} selector
 * @param {number} direction
 * @param {HTMLElement} [from]
 */
function nextRow(selector, direction, from) {
  const start = from?.getBoundingClientRect().top ?? innerHeight / 2;
  for (const card of direction > 0 ? cards : cards.toReversed()) {
    // Measuring a row that is out of sight would make the browser lay out its card.
    const { top, bottom } = card.getBoundingClientRect();
    if (direction > 0 ? bottom < 0 : top > innerHeight) continue;
    const rows = findAll(selector, card);
    const found = (direction > 0 ? rows : rows.reverse()).find((row) => {
      const isBeyond = (row.getBoundingClientRect().top - start) * direction > 0;
      return from ? isBeyond && !row.querySelector(".selected") : isBeyond || isInView(row);
    });
    if (found) return found;
  }
  return undefined;
}

/**
 * Selects the next anchored line. If the reader has scrolled away, it starts from what they see.
 * @param {number} direction
 */
function stepLine(direction) {
  const shown = findAll("#columns [aria-pressed=true]").map(({ dataset }) => `.${dataset.column}`);
  const selector = `[data-line]:not(.padding):is(${shown})`;
  const row = nextRow(`.row.anchored:has(${selector})`, direction, selectedRow());
  if (!row) return;
  pick(findOne(selector, HTMLElement, row));
  if (!isInView(row)) bringIntoView(row);
}
