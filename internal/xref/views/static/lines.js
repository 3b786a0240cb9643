// The lines of code: which correspond, which is selected, and where the reader is among them.
"use strict";

const lines = (() => {
  const cards = findAll(".card");

  /** @param {EventTarget | null} target */
  function holding(target) {
    const inner = target instanceof Text ? target.parentElement : target;
    const line = inner instanceof Element && inner.closest("[data-line]");
    return line instanceof HTMLElement ? line : null;
  }

  /**
   * Each line lists the mirror's statements that it stands for. Lines that share one correspond.
   * @param {HTMLElement} line
   */
  function related(line) {
    const ties = line.dataset.ties?.split(" ") ?? [];
    const others = findAll("[data-ties]", line.closest(".card") ?? line);
    const isTied = (/** @type {HTMLElement} */ other) =>
      other.dataset.ties?.split(" ").some((tie) => ties.includes(tie));
    return [line, ...others.filter(isTied)];
  }

  /**
   * @param {string} className
   * @param {HTMLElement[]} chosen
   */
  function mark(className, chosen) {
    for (const old of findAll(`.line.${className}`)) old.classList.remove(className);
    const marked = chosen.filter((line) => line.matches(".line")).flatMap(related);
    for (const line of marked) line.classList.add(className);
  }

  /**
   * Selects a line and puts it in the address, without moving the page.
   * @param {HTMLElement} line
   */
  function pick(line) {
    history.replaceState(null, "", `#${encodeURI(line.id)}`);
    mark("selected", [line]);
    findOne(".number", HTMLElement, line).focus({ preventScroll: true });
  }

  /** @param {HTMLElement} target */
  function scrollTo(target) {
    target.closest("details")?.setAttribute("open", "");
    (target.closest(".row") ?? target).scrollIntoView();
  }

  /** The card whose heading is at the top of the window. Above the first, there is none. */
  function cardInView() {
    return cards.findLast((card) => card.getBoundingClientRect().top < 40);
  }

  /** @param {number} direction */
  function cardBeyond(direction) {
    const card = cardInView();
    return cards[(card ? cards.indexOf(card) : -1) + direction];
  }

  /** @param {Element} row */
  function isInView(row) {
    const heading = row.closest(".card")?.querySelector("header")?.getBoundingClientRect();
    const { top, bottom, height } = row.getBoundingClientRect();
    return height > 0 && top >= Math.max(0, heading?.bottom ?? 0) - 1 && bottom <= innerHeight + 1;
  }

  /**
   * The rows from the first card in the window onwards, or from the last backwards. It is lazy,
   * because measuring a row that is out of sight makes the browser lay out its card.
   * @param {string} selector
   * @param {number} direction
   */
  function* rowsFromHere(selector, direction) {
    const isPassed = (/** @type {DOMRect} */ card) =>
      direction > 0 ? card.bottom < 0 : card.top > innerHeight;
    for (const card of direction > 0 ? cards : cards.toReversed()) {
      if (isPassed(card.getBoundingClientRect())) continue;
      const rows = findAll(selector, card);
      yield* direction > 0 ? rows : rows.reverse();
    }
  }

  /**
   * Selects the next anchored line. If the reader has scrolled away, it starts from what they see.
   * @param {number} direction
   */
  function step(direction) {
    const from = selectedInView();
    for (const row of rowsFromHere(".row.anchored", direction)) {
      const line = firstShown(row);
      if (line && (from ? isBeyond(row, from, direction) : isAhead(row, direction))) {
        pick(line);
        if (!isInView(row)) scrollTo(row);
        return;
      }
    }
  }

  function selectedInView() {
    return findAll(".row:has(> .selected)").find(isInView);
  }

  /** The row that the reader is most likely looking at. */
  function place() {
    for (const row of rowsFromHere(".row", 1)) {
      if (isAhead(row, 1)) return selectedInView() ?? row;
    }
    return undefined;
  }

  /** @param {HTMLElement} row */
  function firstShown(row) {
    return findAll("[data-line]", row).find((line) => line.checkVisibility());
  }

  /**
   * @param {HTMLElement} row
   * @param {HTMLElement} from
   * @param {number} direction
   */
  function isBeyond(row, from, direction) {
    const distance = row.getBoundingClientRect().top - from.getBoundingClientRect().top;
    return distance * direction > 0 && !row.querySelector(".selected");
  }

  /**
   * @param {HTMLElement} row
   * @param {number} direction
   */
  function isAhead(row, direction) {
    const { top } = row.getBoundingClientRect();
    return isInView(row) || (direction > 0 ? top > innerHeight / 2 : top < innerHeight / 2);
  }

  return {
    holding,
    pick,
    step,
    scrollTo,
    cardInView,
    cardBeyond,
    place,
    light: (/** @type {HTMLElement | null} */ line) => mark("lit", line ? [line] : []),
    select: (/** @type {HTMLElement[]} */ chosen) => mark("selected", chosen),
  };
})();
