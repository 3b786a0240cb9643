// Filters the report, and opens a failure. All text comes from the page, already escaped.
"use strict";

const byId = (id) => document.getElementById(id);
const words = (text) => text.split(/\s+/).filter(Boolean);
const differences = byId("differences");
const search = byId("search");
const scenarios = [...document.querySelectorAll(".scenario")];

// The cause or C function whose scenarios are listed: { label, includes(row) }, or null.
let chosen = null;

function matches(row, word) {
  const { tags, symbols } = row.dataset;
  return row.id.includes(word) || words(`${tags} ${symbols}`.toLowerCase()).includes(word);
}

function filter() {
  const wanted = words(search.value.toLowerCase());
  for (const row of scenarios) {
    row.hidden =
      (differences.checked && !row.classList.contains("differs")) ||
      (chosen !== null && !chosen.includes(row)) ||
      !wanted.every((word) => matches(row, word));
  }
  document.body.classList.toggle("differences-only", differences.checked);
  const shown = scenarios.filter((row) => !row.hidden).length;
  const scope = differences.checked ? ", differences only" : "";
  byId("shown").textContent = `${shown} of ${scenarios.length}${scope}`;
  byId("chosen").hidden = chosen === null;
  byId("chosen").textContent = chosen ? `${chosen.label} ✕` : "";
}

function choose(choice) {
  chosen = choice;
  search.value = "";
  filter();
  byId("scenarios").scrollIntoView();
  search.focus({ preventScroll: true });
}

function setOpen(row, open) {
  row.querySelector(".detail")?.remove();
  row.querySelector("button.open")?.setAttribute("aria-expanded", open);
  const template = row.querySelector("template");
  if (open && template) row.append(template.content.cloneNode(true));
}

// Show the scenario that a link names, whatever the filters were hiding.
function reveal(hash) {
  const row = scenarios.find((candidate) => `#${candidate.id}` === hash);
  if (!row) return;
  if (row.hidden) {
    chosen = null;
    search.value = "";
    differences.checked &&= row.classList.contains("differs");
    filter();
  }
  setOpen(row, true);
  row.scrollIntoView();
}

document.addEventListener("click", ({ target }) => {
  const { names, label, function: symbol } = target.dataset;
  if (names) {
    choose({ label, includes: (row) => words(names).includes(row.id) });
  } else if (symbol) {
    choose({ label: `reaches ${symbol}`, includes: (row) => words(row.dataset.symbols).includes(symbol) });
  } else if (target.id === "chosen") {
    choose(null);
  } else if (target.matches("button.open")) {
    setOpen(target.closest(".scenario"), target.getAttribute("aria-expanded") === "false");
  } else if (target.getAttribute("href") === location.hash) {
    reveal(location.hash); // a second click on a link fires no hashchange
  }
});
differences.addEventListener("change", filter);
search.addEventListener("input", filter);
window.addEventListener("hashchange", () => reveal(location.hash));

filter();
reveal(location.hash);
