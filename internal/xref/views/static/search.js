// The search box and the list of contents. It takes what `genmirror xref QUERY` takes.
"use strict";

const search = (() => {
  /** @type {SearchData} */
  const data = JSON.parse(byId("search-data").textContent ?? "");
  const LOCATION = new RegExp(`^(?:${data.location})$`);
  const box = findOne("#query", HTMLInputElement);
  const list = byId("contents");
  const items = new Map(findAll("li", list).map((item) => [item.dataset.card, item]));
  /** @type {Result[]} */
  let results = [];
  let chosen = 0;

  /**
   * What a query matches, best first. A last `@NAME` keeps to that card.
   * @param {string} typed
   * @returns {Result[]}
   */
  function find(typed) {
    const [query, only] = typed.trim().split(/@(?=\w+$)/);
    const text = query.replace(/\(\)$/, "").replaceAll("\\", "/");
    const place = LOCATION.exec(text);
    const cards = data.cards.filter((card) => !only || card.id === only);
    const found = place ? atPlace(cards, place) : cards.map((card) => byName(card, text));
    return found.filter((result) => result !== null).sort((a, b) => a.rank - b.rank);
  }

  /**
   * If the port has a file of this name, the translation's is not meant, even where the port's line
   * is on no card.
   * @param {Card[]} cards
   * @param {RegExpExecArray} place
   * @returns {(Result | null)[]}
   */
  function atPlace(cards, [text, typed = data.defaultFile, first, last = first]) {
    const path = typed.replace(/^(\.\.?\/)+/, "");
    const isFile = (/** @type {string} */ file) =>
      `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`);
    const isPort = !text.startsWith("mirror:") && data.portFiles.some(isFile);
    const isWanted = (/** @type {Span} */ { file, column, start, end }) =>
      isFile(file) && isPort === (column === "port") && start <= +first && +first <= end;
    return cards.map((card) => {
      const span = card.spans.find(isWanted);
      if (!span) return null;
      const end = Math.max(+first, Math.min(+last, span.end));
      const lines = Array.from({ length: end - +first + 1 }, (_, n) => `${span.id}:${+first + n}`);
      const label = end > +first ? `${lines[0]}-${end}` : lines[0];
      return { card: card.id, rank: 0, label, fragment: label + cardSuffix(card, lines[0]), lines };
    });
  }

  /**
   * What an address must add to a line's name to mean this card, if an earlier one has the line too.
   * @param {Card} card
   * @param {string} line
   */
  function cardSuffix(card, line) {
    const first = document.getElementById(line)?.closest(".card");
    return first && first.id !== card.id ? `@${card.id}` : "";
  }

  /**
   * @param {Card} card
   * @param {string} text
   * @returns {Result | null}
   */
  function byName(card, text) {
    const ranked = card.terms.map(([term, rank, ...lines]) => ({
      term,
      lines,
      rank: rate(term, rank, text),
    }));
    const [best] = ranked.sort((a, b) => a.rank - b.rank);
    if (best.rank === Infinity) return null;
    const label = best.term === card.id ? "" : best.term;
    const [line] = best.lines;
    const fragment = line ? line + cardSuffix(card, line) : card.id;
    return { card: card.id, rank: best.rank, label, fragment, lines: best.lines };
  }

  /**
   * Ranks a term as the command does. A name that only contains the text comes after all those.
   * @param {string} term
   * @param {number} rank
   * @param {string} text
   */
  function rate(term, rank, text) {
    const [lower, wanted] = [term.toLowerCase(), text.toLowerCase()];
    if (term === text) return rank;
    if (rank === data.ranks.name && lower === wanted) return data.ranks.other_case;
    if (rank < data.ranks.mention && lower.includes(wanted)) return data.ranks.mention + 1 + rank;
    return Infinity;
  }

  /**
   * Where a query leads. A line that the page leaves out leads to the next that it has.
   * @param {string} text
   */
  function best(text) {
    const [result] = find(text);
    if (!result) return null;
    const card = byId(CSS.escape(result.card));
    if (!result.lines.length) return { target: card, lines: [] };
    const own = findAll("[data-line]", card).filter((line) => result.lines.includes(nameOf(line)));
    return { target: own[0] ?? lineAfter(result.lines[0], card) ?? card, lines: own };
  }

  /** @param {HTMLElement} line */
  function nameOf(line) {
    return line.dataset.line ?? "";
  }

  /**
   * @param {string} name
   * @param {HTMLElement} card
   */
  function lineAfter(name, card) {
    const [file, number] = name.split(/:(?=\d+$)/);
    const inFile = findAll("[data-line]", card).filter((line) =>
      nameOf(line).startsWith(`${file}:`),
    );
    return inFile.find((line) => +nameOf(line).slice(file.length + 1) > +number) ?? inFile.at(-1);
  }

  function update() {
    const text = box.value.trim();
    const matches = text ? find(text) : [];
    const byCard = new Map(matches.map((match) => [match.card, match]));
    results = [];
    for (const [card = "", item] of items) {
      const match = byCard.get(card);
      item.hidden = Boolean(text) && !match;
      findOne("small", HTMLElement, item).textContent = match?.label ?? "";
      findOne("a", HTMLAnchorElement, item).hash = match?.fragment ?? card;
      if (match) results.push(match);
    }
    choose(results.indexOf(matches[0]));
    byId("found").textContent = text && summary(text);
  }

  /** @param {string} text */
  function summary(text) {
    if (results.length) return `${results.length} of ${items.size} match`;
    return LOCATION.test(text)
      ? "That line is outside what this site shows"
      : `None of ${items.size} match`;
  }

  /** @param {number} index */
  function choose(index) {
    chosen = (index + results.length) % results.length;
    const item = items.get(results[chosen]?.card);
    for (const other of items.values()) other.classList.toggle("chosen", other === item);
    if (item) reveal(item);
  }

  /**
   * Scrolls the list of contents, and never the page.
   * @param {HTMLElement} item
   */
  function reveal(item) {
    const top = item.offsetTop - list.scrollTop;
    if (top < 0 || top > list.clientHeight - 80) list.scrollTop += top - list.clientHeight / 3;
  }

  /** @param {HTMLElement | undefined} card */
  function showCurrent(card) {
    const link = items.get(card?.id)?.querySelector("a");
    if (link?.hasAttribute("aria-current")) return;
    list.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link?.setAttribute("aria-current", "true");
    if (link) reveal(link);
  }

  /** @param {(fragment: string) => void} goTo */
  function accept(goTo) {
    if (!results[chosen]) return;
    box.blur();
    goTo(results[chosen].fragment);
  }

  function leave() {
    box.value = "";
    update();
    box.blur();
  }

  box.addEventListener("input", update);
  return {
    box,
    best,
    accept,
    leave,
    showCurrent,
    focus: () => box.select(),
    move: (/** @type {number} */ direction) => choose(chosen + direction),
  };
})();
