// Keeps the report's controls, its rows and its address in step.
//
// The address is `#NAME?FILTERS`, where NAME is the scenario that was last opened. Either part may
// be absent. Every link in the page sets the address, and the page follows.
"use strict";

const form = findOne("#filters", HTMLFormElement);
const fields = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (findAll("[name]", form));
const differences = findOne("#differences", HTMLInputElement);

/** The scenario that the address names, or "". */
let current = "";

function readControls() {
  const filters = new URLSearchParams(fields.filter((f) => f.value).map((f) => [f.name, f.value]));
  filters.set("differences", differences.checked ? "1" : "0");
  return filters;
}

/**
 * A value that a menu does not have, as in a link to an earlier report, is dropped.
 * @param {URLSearchParams} filters
 */
function setControls(filters) {
  for (const field of fields) {
    field.value = filters.get(field.name) ?? "";
    field.value ||= "";
  }
  const wanted = filters.get("differences");
  differences.checked = wanted === null ? differences.defaultChecked : wanted === "1";
}

function applyFilters() {
  const filters = readControls();
  const passes = passesFilters(filters);
  for (const scenario of scenarios) scenario.row.hidden = !passes(scenario);
  document.body.classList.toggle("differences-only", differences.checked);
  const shown = scenarios.filter(({ row }) => !row.hidden).length;
  const [some, all] = [shown, scenarios.length].map((number) => number.toLocaleString("en"));
  const scope = keepsToDifferences(filters) ? ", differences only" : "";
  byId("shown").textContent = `${some} of ${all}${scope}`;
  filters.set("differences", "0");
  const onlyPassesMatch = !shown && scenarios.some(passesFilters(filters));
  byId("passing").hidden = !onlyPassesMatch;
  byId("none").hidden = shown > 0 || onlyPassesMatch;
}

function writeAddress() {
  const filters = readControls();
  if (differences.checked === differences.defaultChecked) filters.delete("differences");
  if (document.getElementById(current)?.hidden) current = "";
  const fragment = current + (filters.size ? `?${filters}` : "");
  history.replaceState(null, "", fragment ? `#${fragment}` : location.pathname + location.search);
}

/**
 * @param {HTMLElement} row
 * @param {boolean} isOpen
 */
function setOpen(row, isOpen) {
  row.querySelector(".detail")?.remove();
  row.querySelector("button.open")?.setAttribute("aria-expanded", String(isOpen));
  const template = row.querySelector("template");
  if (isOpen && template) row.append(template.content.cloneNode(true));
}

/** @param {HTMLElement} row */
function toggle(row) {
  const isOpening = !row.querySelector(".detail");
  setOpen(row, isOpening);
  if (isOpening) current = row.id;
  else if (current === row.id) current = "";
  writeAddress();
}

/**
 * Show the scenario that a link names, even if the filters would hide it.
 * @param {HTMLElement} row
 */
function reveal(row) {
  if (row.hidden) {
    setControls(new URLSearchParams(row.querySelector("template") ? "" : "differences=0"));
    applyFilters();
    writeAddress();
  }
  setOpen(row, true);
  row.scrollIntoView();
  row.querySelector("button")?.focus({ preventScroll: true });
}

function followAddress() {
  const [, name = "", query] = location.hash.match(/^#([^?]*)(?:\?(.*))?$/) ?? [];
  const row = scenarios.find((scenario) => scenario.row.id === name)?.row;
  current = row ? name : "";
  setControls(new URLSearchParams(query));
  applyFilters();
  if (row) reveal(row);
  else if (query) byId("scenarios").scrollIntoView();
}

/** What sticks to the top of the window grows when it wraps, and rows must scroll clear of it. */
function measureHeadings() {
  const headings = { "--masthead": ".masthead", "--columns": "#scenarios > table > thead" };
  for (const [property, selector] of Object.entries(headings)) {
    const heading = findOne(selector, HTMLElement);
    const measure = () => document.body.style.setProperty(property, `${heading.offsetHeight}px`);
    new ResizeObserver(measure).observe(heading);
    measure();
  }
}

function onFilterChange() {
  applyFilters();
  writeAddress();
}

/** @param {MouseEvent} click */
function onClick(click) {
  if (!(click.target instanceof Element)) return;
  const link = click.target.closest("a");
  const row = click.target.closest("button.open")?.closest("tbody");
  if (row) {
    toggle(row);
  } else if (link?.matches(".section")) {
    click.preventDefault(); // which would drop the filters from the address
    findOne(link.hash, HTMLElement).scrollIntoView();
  } else if (link?.href === location.href) {
    followAddress(); // a second click on a link fires no hashchange
  }
}

document.addEventListener("click", onClick);
form.addEventListener("input", onFilterChange);
form.addEventListener("submit", (event) => event.preventDefault());
differences.addEventListener("change", onFilterChange);
byId("clear").addEventListener("click", () => {
  form.reset();
  onFilterChange();
});
addEventListener("hashchange", followAddress);

measureHeadings();
followAddress();
