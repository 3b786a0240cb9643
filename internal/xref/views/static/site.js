// Starts the site: follows the address, and connects the keys and the pointer to the other scripts.
"use strict";

/** Goes to what the fragment names. It may be anything that the search takes. */
function followFragment() {
  const text = readFragment();
  const named = document.getElementById(text);
  const [found] = text && !named ? search(text) : [];
  const target = named ?? found?.lines[0] ?? found?.card;
  markWithCounterparts("selected", found?.lines ?? [lineHolding(named)]);
  if (isHidden(columnOf(target)) && target.querySelector("code")) toggleColumn(columnOf(target));
  if (target) bringIntoView(target);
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
  const card = cards[cardInView() + direction];
  if (!card) return;
  bringIntoView(card); // At once, so that the next key starts from here.
  goTo(card.id);
}

const KEYS = {
  "/": () => searchBox.select(),
  j: () => stepLine(1),
  k: () => stepLine(-1),
  n: () => stepCard(1),
  p: () => stepCard(-1),
  ...Object.fromEntries(columns.map((name, n) => [n + 1, () => chooseColumn(name)])),
};
const SEARCH_KEYS = {
  ArrowDown: () => chooseResult(chosenResult + 1),
  ArrowUp: () => chooseResult(chosenResult - 1),
  Enter() {
    if (!results.length) return;
    searchBox.blur();
    goTo(results[chosenResult].fragment);
  },
  Escape() {
    searchBox.value = "";
    showResults();
    searchBox.blur();
  },
};

addEventListener("keydown", (key) => obeyKey(key, key.target === searchBox ? SEARCH_KEYS : KEYS));
addEventListener("click", (event) => {
  const link = event.target instanceof Element && event.target.closest("a[href^='#']");
  if (!(link instanceof HTMLAnchorElement) || event.defaultPrevented) return;
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  // A link within code leaves its line in the history, for Back to return to.
  const line = lineHolding(link);
  if (line) pick(line);
  if (!link.matches(".number")) goTo(decodeURIComponent(link.hash.slice(1)));
});
searchBox.addEventListener("input", showResults);
addEventListener("mouseover", ({ target }) => markWithCounterparts("lit", [lineHolding(target)]));
reader.addEventListener("mouseleave", () => mark(reader, "lit", []));
addEventListener("hashchange", followFragment);
addEventListener("scroll", showCardInView, { passive: true });
// A remembered offset would be wrong, since cards out of sight have only an estimated height.
history.scrollRestoration = "manual";
followFragment();
showCardInView();
