// Which panes are shown. The reader's choice is kept for the next page.
"use strict";

const HIDDEN_PANES_KEY = "genmirror-viewer-hidden";
// Below this many pixels, three columns of source beside the program are too narrow to read.
const WIDE_SCREEN = 1700;

function firstHiddenPanes() {
  const chosen = preferences.get(HIDDEN_PANES_KEY);
  if (chosen !== null) return chosen.split(" ");
  const hasCText = !document.getElementById("no-c");
  return hasCText && innerWidth < WIDE_SCREEN ? ["go"] : [];
}

const hiddenPanes = new Set(firstHiddenPanes());

function showPanes() {
  for (const button of findAll("[data-shows]")) {
    const name = button.dataset.shows ?? "";
    button.ariaPressed = String(!hiddenPanes.has(name));
    findOne(`[data-pane=${name}]`, HTMLElement).hidden = hiddenPanes.has(name);
  }
}

/** @param {string} name */
function togglePane(name) {
  if (!hiddenPanes.delete(name)) hiddenPanes.add(name);
  preferences.set(HIDDEN_PANES_KEY, [...hiddenPanes].join(" "));
  showPanes();
}
