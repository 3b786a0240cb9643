// The columns: which of them are shown, and selecting and copying code from only one.
"use strict";

const HIDDEN_KEY = "genmirror-hidden-columns";
const NARROWEST_COLUMN = 420;
// A phone has room for one column, so there the buttons choose it. site.css has the same width.
const phone = matchMedia("(max-width: 700px)");
const columnButtons = findAll("#columns button");
const columns = columnButtons.map((button) => button.dataset.column ?? "");

/** @param {string} name */
function isHidden(name) {
  return reader.matches(`[data-hidden~="${name}"]`);
}

/** @param {(name: string) => boolean} isUnwanted */
function hideColumns(isUnwanted) {
  if (columns.every(isUnwanted)) return; // One must stay.
  reader.dataset.hidden = columns.filter(isUnwanted).join(" ");
  for (const [n, button] of columnButtons.entries())
    button.ariaPressed = `${!isHidden(columns[n])}`;
}

/** @param {Element | null} line */
function columnOf(line) {
  return columns.find((name) => line?.classList.contains(name)) ?? "";
}

function showFirstChoice() {
  const isCrowded = columns.length > 3 && innerWidth / columns.length < NARROWEST_COLUMN;
  const chosen = preferences.get(HIDDEN_KEY)?.split(" ") ?? (isCrowded ? ["go"] : []);
  hideColumns((name) => (phone.matches ? name !== "python" : chosen.includes(name)));
}

/**
 * Shows or hides a column. On a phone, it takes the place of the one that was shown.
 * @param {string} name
 */
function toggleColumn(name) {
  hideColumns((other) => (phone.matches ? other !== name : isHidden(other) !== (other === name)));
}

/**
 * Lines wrap differently afterwards, so the page is moved to keep the reader's place.
 * @param {string} name
 */
function chooseColumn(name) {
  const place = scrollY > 0 ? (selectedRow() ?? nextRow(".row", 1)) : undefined;
  const top = place?.getBoundingClientRect().top ?? 0;
  toggleColumn(name);
  if (!phone.matches) preferences.set(HIDDEN_KEY, reader.dataset.hidden ?? "");
  if (place) scrollBy(0, place.getBoundingClientRect().top - top);
}

// A selection runs along the rows, so only the column that it starts in is made selectable.
addEventListener("pointerdown", ({ target, shiftKey, button }) => {
  if (shiftKey || button) return;
  const column = columnOf(target instanceof Element ? target.closest(".line") : null);
  // Otherwise the old selection would move to the new column, and the pointer would drag it.
  if (column !== reader.dataset.selecting) getSelection()?.removeAllRanges();
  reader.dataset.selecting = column;
});

// Copies a line for each line of code. The browser would drop the blank ones.
addEventListener("copy", (event) => {
  const selection = getSelection();
  if (!reader.dataset.selecting || !selection || selection.isCollapsed) return;
  const selector = `.line.${reader.dataset.selecting} code:not(details:not([open]) *)`;
  const lines = findAll(selector, selection.getRangeAt(0).cloneContents());
  if (!lines.length) return; // The selection is within one line.
  event.clipboardData?.setData("text/plain", lines.map((code) => code.textContent).join("\n"));
  event.preventDefault();
});

for (const [n, button] of columnButtons.entries()) {
  button.addEventListener("click", () => chooseColumn(columns[n]));
}
phone.addEventListener("change", showFirstChoice);
showFirstChoice();
