// Starts the site: follows the address, and connects the keys and the pointer to the other scripts.
"use strict";

(() => {
  const reader = byId("reader");

  /** Goes to what the fragment names. It may be anything that the search takes. */
  function followFragment() {
    const text = readFragment();
    const named = document.getElementById(text);
    const found = named ? { target: named, lines: [named] } : text && search.best(text);
    lines.select(found ? found.lines : []);
    if (found) columns.reveal(found.target);
    if (found) lines.scrollTo(found.target);
    else if (!text) scrollTo(0, 0);
  }

  function readFragment() {
    try {
      return decodeURIComponent(location.hash.slice(1));
    } catch {
      return ""; // A fragment with a stray % names nothing.
    }
  }

  /**
   * The browser does nothing for a link to the present address, even after scrolling away.
   * @param {string} fragment
   */
  function goTo(fragment) {
    if (readFragment() === fragment) followFragment();
    else location.hash = fragment;
  }

  /** @param {number} direction */
  function stepCard(direction) {
    const card = lines.cardBeyond(direction);
    if (!card) return;
    lines.scrollTo(card); // At once, so that the next key starts from here.
    goTo(card.id);
  }

  /** @type {Record<string, (() => void) | undefined>} */
  const KEYS = {
    "/": search.focus,
    j: () => lines.step(1),
    k: () => lines.step(-1),
    n: () => stepCard(1),
    p: () => stepCard(-1),
    ...columns.keys,
  };
  /** @type {typeof KEYS} */
  const SEARCH_KEYS = {
    ArrowDown: () => search.move(1),
    ArrowUp: () => search.move(-1),
    Enter: () => search.accept(goTo),
    Escape: search.leave,
  };

  addEventListener("keydown", (event) => {
    const action = (event.target === search.box ? SEARCH_KEYS : KEYS)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    event.preventDefault();
    action();
  });
  addEventListener("click", (event) => {
    const link = event.target instanceof Element && event.target.closest("a[href^='#']");
    if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    // A link within code leaves its line in the history, for Back to return to.
    const line = lines.holding(link);
    if (line) lines.pick(line);
    if (!link.matches(".number")) goTo(decodeURIComponent(link.hash.slice(1)));
  });
  reader.addEventListener("mouseover", (event) => lines.light(lines.holding(event.target)));
  reader.addEventListener("mouseleave", () => lines.light(null));
  addEventListener("hashchange", followFragment);
  addEventListener("scroll", () => search.showCurrent(lines.cardInView()), { passive: true });
  // A remembered offset would be wrong, since cards out of sight have only an estimated height.
  history.scrollRestoration = "manual";
  followFragment();
  search.showCurrent(lines.cardInView());
})();
