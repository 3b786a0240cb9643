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
   * What a query matches, best first.
   * @param {string} typed
   * @returns {Result[]}
   */
  function find(typed) {
    const text = typed.trim().replace(/\(\)$/, "").replaceAll("\\", "/");
    const place = LOCATION.exec(text);
    const found = data.cards.map((card) => (place ? atPlace(card, place) : byName(card, text)));
    return found.filter((result) => result !== null).sort((a, b) => a.rank - b.rank);
  }

  /**
   * @param {Card} card
   * @param {RegExpExecArray} place
   * @returns {Result | null}
   */
  function atPlace(card, [, path = data.defaultFile, first, last = first]) {
    const isFile = (/** @type {Span} */ { file }) =>
      `/${path}`.endsWith(`/${file}`) || file.endsWith(`/${path}`);
    const span = card.spans.find((s) => isFile(s) && s.start <= +first && +first <= s.end);
    if (!span) return null;
    const end = Math.max(+first, Math.min(+last, span.end));
    const ids = Array.from({ length: end - +first + 1 }, (_, n) => `${span.id}:${+first + n}`);
    const fragment = end > +first ? `${ids[0]}-${end}` : ids[0];
    return { card: card.id, rank: span.rank, label: fragment, fragment, ids };
  }

  /**
   * @param {Card} card
   * @param {string} text
   * @returns {Result | null}
   */
  function byName(card, text) {
    const ranked = card.terms.map(([term, rank, ...ids]) => ({
      term,
      ids,
      rank: rate(term, rank, text),
    }));
    const [best] = ranked.sort((a, b) => a.rank - b.rank);
    if (best.rank === Infinity) return null;
    const label = best.term === card.id ? "" : best.term;
    return { card: card.id, rank: best.rank, label, fragment: best.ids[0] ?? card.id, ids: [] };
  }

  /**
   * As the command ranks a term, and after those the names that only contain the text.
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
    const ids = result.ids.length ? result.ids : [result.fragment];
    const own = ids.map((id) => document.getElementById(id)).filter((line) => line !== null);
    return { target: own[0] ?? lineAfter(ids[0], card) ?? card, lines: own };
  }

  /**
   * @param {string} id
   * @param {HTMLElement} card
   */
  function lineAfter(id, card) {
    const [file, number] = id.split(/:(?=\d+$)/);
    const inFile = findAll("[data-line]", card).filter((line) => line.id.startsWith(`${file}:`));
    return inFile.find((line) => +line.id.slice(file.length + 1) > +number) ?? inFile.at(-1);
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
    return LOCATION.test(text) ? "That line is outside the mirror" : `None of ${items.size} match`;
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
