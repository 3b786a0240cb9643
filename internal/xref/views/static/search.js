// The search box and the list of contents. It takes what `genmirror xref QUERY` takes.
"use strict";

/**
 * @typedef {object} SearchData
 * @property {string} location The command's pattern. Its groups are a file, and two line numbers.
 * @property {string} defaultFile
 * @property {string[]} portFiles Every Go file of the port, by its path within the tree.
 * @property {{ name: number, other_case: number, mention: number }} ranks Lower is better.
 * @property {Record<string, [text: string, rank: number, line: string][]>} terms By card.
 */

/**
 * @typedef {object} Result
 * @property {HTMLElement} card
 * @property {number} rank
 * @property {string} label
 * @property {string} fragment
 * @property {HTMLElement[]} lines Those that were asked for.
 */

/** @type {SearchData} */
const data = JSON.parse(byId("search-data").textContent);
const LOCATION = new RegExp(`^(?:${data.location})$`);
const searchBox = findOne("#query", HTMLInputElement);
const contents = byId("contents");
const items = new Map(findAll("li", contents).map((item) => [item.dataset.card, item]));
/** @type {Result[]} */
let results = [];
let chosenResult = 0;

/**
 * What a query matches, best first. A last `@NAME` keeps to that card.
 * @param {string} typed
 */
function search(typed) {
  const [query, only] = typed.trim().split(/@(?=\w+$)/);
  const text = query.replace(/\(\)$/, "").replaceAll("\\", "/");
  const place = LOCATION.exec(text);
  return cards
    .filter((card) => !only || card.id === only)
    .flatMap((card) => (place ? atPlace(card, place) : byName(card, text)) ?? [])
    .sort((a, b) => a.rank - b.rank);
}

/**
 * If the port has a file of this name, the translation's is not meant, even where the port's line
 * is on no card.
 * @param {HTMLElement} card
 * @param {RegExpExecArray} place
 * @returns {Result | undefined}
 */
function atPlace(card, [text, typed = data.defaultFile, first, last = first]) {
  const path = typed.replace(/^(\.\.?\/)+/, "");
  const isFile = (/** @type {string} */ file) =>
    `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`);
  const isPort = !text.startsWith("mirror:") && data.portFiles.some(isFile);
  const start = findAll(`[data-line$=":${+first}"]${isPort ? ".port" : ":not(.port)"}`, card).find(
    (line) => isFile(line.dataset.line?.replace(/^mirror:|:\d+$/g, "") ?? ""),
  );
  if (!start) return undefined;
  const file = CSS.escape(start.dataset.line?.replace(/\d+$/, "") ?? "");
  const lines = [start];
  for (let number = +first + 1; number <= +last; number++) {
    const [next] = findAll(`[data-line="${file}${number}"]`, card);
    if (!next) break;
    lines.push(next);
  }
  const label = `${start.dataset.line}${lines[1] ? `-${+first + lines.length - 1}` : ""}`;
  const fragment = start.id.includes("@") ? `${label}@${card.id}` : label;
  return { card, rank: 0, label, fragment, lines };
}

/**
 * Ranks a card's names as the command does. One that only contains the text comes after all those.
 * @param {HTMLElement} card
 * @param {string} text
 * @returns {Result | undefined}
 */
function byName(card, text) {
  const { name, other_case, mention } = data.ranks;
  const ranked = data.terms[card.id].flatMap(([term, rank, line]) => {
    const [lower, wanted] = [term.toLowerCase(), text.toLowerCase()];
    if (term === text) return { term, line, rank };
    if (rank === name && lower === wanted) return { term, line, rank: other_case };
    return rank < mention && lower.includes(wanted) ? { term, line, rank: mention + 1 + rank } : [];
  });
  const [best] = ranked.sort((a, b) => a.rank - b.rank);
  if (!best) return undefined;
  const lines = findAll(`[data-line="${CSS.escape(best.line)}"]`, card);
  const label = best.term === card.id ? "" : best.term;
  return { card, rank: best.rank, label, fragment: lines[0]?.id ?? card.id, lines };
}

function showResults() {
  const text = searchBox.value.trim();
  const matches = text ? search(text) : [];
  results = matches.toSorted((a, b) => cards.indexOf(a.card) - cards.indexOf(b.card));
  for (const [card = "", item] of items) {
    const match = matches.find((result) => result.card.id === card);
    item.hidden = Boolean(text) && !match;
    findOne("small", HTMLElement, item).textContent = match?.label ?? "";
    findOne("a", HTMLAnchorElement, item).hash = match?.fragment ?? card;
  }
  chooseResult(results.indexOf(matches[0]));
  const isOutside = LOCATION.test(text) && !results.length;
  const summary = `${results.length || "None"} of ${items.size} match`;
  byId("found").textContent = isOutside
    ? "That line is outside what this site shows"
    : text && summary;
}

/** @param {number} index */
function chooseResult(index) {
  chosenResult = (index + results.length) % results.length;
  const item = items.get(results[chosenResult]?.card.id);
  mark(contents, "chosen", [item]);
  scrollPane(contents, item);
}

function showCardInView() {
  const link = items.get(cards[cardInView()]?.id)?.querySelector("a");
  if (link?.ariaCurrent) return;
  contents.querySelector("[aria-current]")?.removeAttribute("aria-current");
  link?.setAttribute("aria-current", "true");
  scrollPane(contents, link ?? undefined);
}
