// Which scenarios the report's filters let through. All that it knows is read from the page.
"use strict";

/**
 * @typedef {object} Scenario
 * @property {HTMLElement} row
 * @property {string[]} tags
 * @property {string[]} labels Its change and its likely causes, as the page words them, in lower case.
 * @property {string[]} symbols The C functions that it reaches.
 * @property {string[]} statuses One for each implementation.
 * @property {string[]} marks How it stands to the baseline, and "any" if that is a change.
 */

/** @typedef {(scenario: Scenario) => boolean} Test */

const FAILURES = ["fail", "crash", "timeout"];
const STATUSES = ["pass", ...FAILURES, "unsupported"];

/** @param {string | undefined} text */
function words(text) {
  return (text ?? "").split(/\s+/).filter(Boolean);
}

/** @type {Scenario[]} */
const scenarios = findAll(".scenario").map((row) => ({
  row,
  tags: words(row.dataset.tags),
  labels: JSON.parse(row.dataset.labels?.toLowerCase() ?? "[]"),
  symbols: words(row.dataset.symbols),
  statuses: words(row.dataset.statuses),
  marks: words(row.dataset.marks),
}));

/** The labels that have several words, longest first. */
const phrases = [...new Set(scenarios.flatMap(({ labels }) => labels))]
  .filter((label) => label.includes(" "))
  .sort((a, b) => b.length - a.length);

/**
 * The words of a search. A label, such as "new failure", counts as one word.
 * @param {string | null | undefined} search
 */
function searchWords(search) {
  let rest = ` ${words(search?.toLowerCase()).join(" ")} `;
  const found = [];
  for (const phrase of phrases) {
    if (rest.includes(` ${phrase} `)) found.push(phrase);
    rest = rest.replace(` ${phrase} `, " ");
  }
  return [...found, ...words(rest)];
}

/** Each C function, with its names in C, in the mirror and in Go. */
const functions = findAll("[data-symbol]").map(({ dataset }) => ({
  symbol: dataset.symbol ?? "",
  names: words(`${dataset.symbol} ${dataset.aliases}`.toLowerCase()),
}));

/**
 * A test for the scenarios that reach a function with such a name.
 * @param {(name: string) => boolean} fits
 * @returns {Test}
 */
function reaching(fits) {
  const wanted = new Set(functions.filter((f) => f.names.some(fits)).map((f) => f.symbol));
  return ({ symbols }) => symbols.some((symbol) => wanted.has(symbol));
}

/**
 * A word that is exactly a tag, a status, a function or a label means that alone, so that `gen` does
 * not find `agen`. Any other is part of a scenario's name, a tag, a label or a function's name.
 * @param {string} word
 * @param {(scenario: Scenario) => string[]} statusesOf
 * @returns {Test}
 */
function searchFor(word, statusesOf) {
  if (STATUSES.includes(word)) return (scenario) => statusesOf(scenario).includes(word);
  /** @type {Test[]} */
  const exact = [
    ({ row }) => row.id === word,
    ({ tags }) => tags.some((tag) => tag.toLowerCase() === word),
    reaching((name) => name === word),
    ({ labels }) => labels.includes(word),
  ];
  const reaches = reaching((name) => name.includes(word));
  /** @type {Test} */
  const partial = (scenario) =>
    [scenario.row.id, ...scenario.tags, ...scenario.labels].some((text) =>
      text.toLowerCase().includes(word),
    ) || reaches(scenario);
  return exact.find((test) => scenarios.some(test)) ?? partial;
}

/**
 * Whether "Differences only" applies. Asking for a status or a change overrides it.
 * @param {URLSearchParams} filters
 */
function keepsToDifferences(filters) {
  const search = searchWords(filters.get("search"));
  const asksForOthers = search.includes("pass") || search.includes("unsupported");
  const isOverridden = filters.has("status") || filters.has("change") || asksForOthers;
  return filters.get("differences") === "1" && !isOverridden;
}

/**
 * @param {URLSearchParams} filters
 * @returns {Test}
 */
function passesFilters(filters) {
  const {
    search,
    tag,
    function: symbol,
    status,
    against,
    change,
    cause,
  } = Object.fromEntries(filters);
  /** @param {Scenario} scenario */
  const statusesOf = ({ statuses }) =>
    statuses.filter((_, index) => !against || index + 1 === Number(against));
  const tests = searchWords(search).map((word) => searchFor(word, statusesOf));
  if (tag) tests.push(({ tags }) => tags.includes(tag));
  if (symbol) tests.push(({ symbols }) => symbols.includes(symbol));
  if (status) tests.push((scenario) => statusesOf(scenario).includes(status));
  if (change) tests.push(({ marks }) => marks.includes(change));
  if (cause) {
    const names = new Set(words(findOne(`[data-cause="${cause}"]`, HTMLElement).dataset.names));
    tests.push(({ row }) => names.has(row.id));
  }
  if (keepsToDifferences(filters)) {
    tests.push((s) => s.marks.includes("any") || statusesOf(s).some((x) => FAILURES.includes(x)));
  }
  return (scenario) => tests.every((test) => test(scenario));
}
