// Lights the lines that correspond, follows the URL fragment, and searches the list of functions.
(() => {
  "use strict";
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const query = document.getElementById("query");
  const items = all("#contents li");
  const cards = all(".card");

  // Lines

  const partnersOf = (line) => line.dataset.partners?.split(" ") ?? [];

  // A line, its partners, and the rest of each statement or run of C lines that they belong to.
  function related(line) {
    const ids = [line.dataset.line, ...partnersOf(line)];
    return all("[data-line]", line.closest(".card")).filter((other) =>
      [other.dataset.line, ...partnersOf(other)].some((id) => ids.includes(id)),
    );
  }

  function mark(className, line) {
    for (const old of all(`.line.${className}`)) old.classList.remove(className);
    if (line) for (const other of related(line)) other.classList.add(className);
  }

  function target() {
    try {
      return document.getElementById(decodeURIComponent(location.hash.slice(1)));
    } catch {
      return null; // A fragment with a stray % names nothing.
    }
  }

  function followFragment() {
    const element = target();
    mark("selected", element?.matches(".line") ? element : null);
  }

  // Selects a line without scrolling it to the top, as following a link would.
  function select(line) {
    history.replaceState(null, "", `#${line.dataset.line}`);
    mark("selected", line);
    line.querySelector(".number").focus({ preventScroll: true });
  }

  const cardInView = () => cards.find((card) => card.getBoundingClientRect().bottom > 40);

  function stepLine(direction) {
    const from = target();
    const lines = all(".line.c[id][data-partners]");
    const start = from?.matches(".line") ? from.closest(".row") : cardInView();
    const side = direction > 0 ? Node.DOCUMENT_POSITION_FOLLOWING : Node.DOCUMENT_POSITION_PRECEDING;
    const beyond = lines.filter(
      (line) => line.parentElement !== start && start.compareDocumentPosition(line) & side,
    );
    const next = beyond.at(direction > 0 ? 0 : -1);
    if (!next) return;
    select(next);
    next.scrollIntoView({ block: "nearest" });
  }

  function stepCard(direction) {
    const next = cards[cards.indexOf(cardInView() ?? cards.at(-1)) + direction];
    if (next) location.hash = next.id;
  }

  function showCurrentCard() {
    const link = items[cards.indexOf(cardInView())]?.querySelector("a");
    if (!link || link.hasAttribute("aria-current")) return;
    document.querySelector("[aria-current]")?.removeAttribute("aria-current");
    link.setAttribute("aria-current", "true");
    reveal(link);
  }

  // Scrolls the list of functions, and never the page.
  function reveal(element) {
    const list = document.getElementById("contents");
    const top = element.offsetTop - list.scrollTop;
    if (top < 0 || top > list.clientHeight - 80) list.scrollTop += top - list.clientHeight / 3;
  }

  // Search

  const LOCATION = /^(?:([\w/.]+\.c)[:#])?l?(\d+)$/;
  let results = [];
  let chosen = 0;

  // What an item has that matches, as a rank (lower is better), a label and a fragment.
  function matchItem(item, card, typed) {
    const text = typed.toLowerCase();
    const place = LOCATION.exec(text);
    if (place) {
      const file = item.dataset.file;
      const line = Number(place[2]);
      const inFile = file.toLowerCase().endsWith(place[1] ?? "genobject.c");
      if (!inFile || line < item.dataset.start || line > item.dataset.end) return null;
      const id = `${file.split("/").pop()}:${line}`;
      return { item, rank: 0, label: id, fragment: document.getElementById(id) ? id : card.id };
    }
    const terms = [card.id, ...item.dataset.terms.split(" ")];
    const tests = [
      (term) => term === typed,
      (term) => term.toLowerCase() === text,
      (term) => term.toLowerCase().includes(text),
    ];
    const rank = tests.findIndex((test) => terms.some(test));
    if (rank < 0) return null;
    const term = terms.find(tests[rank]);
    return { item, rank, label: term === card.id ? "" : term, fragment: card.id };
  }

  function choose(index) {
    chosen = (index + results.length) % results.length;
    const item = results[chosen]?.item;
    for (const other of items) other.classList.toggle("chosen", other === item);
    if (item) reveal(item);
  }

  function search() {
    const text = query.value.trim();
    const matches = items.map((item, index) => matchItem(item, cards[index], text));
    items.forEach((item, index) => {
      item.hidden = !matches[index];
      item.querySelector("small").textContent = matches[index]?.label ?? "";
      item.querySelector("a").hash = matches[index]?.fragment ?? cards[index].id;
    });
    results = matches.filter(Boolean);
    const best = Math.min(...results.map((result) => result.rank));
    choose(results.findIndex((result) => result.rank === best));
    document.getElementById("found").textContent = text
      ? `${results.length || "None"} of ${items.length} match`
      : "";
  }

  // Events

  const KEYS = {
    "/": () => query.select(),
    j: () => stepLine(1),
    k: () => stepLine(-1),
    n: () => stepCard(1),
    p: () => stepCard(-1),
  };
  const SEARCH_KEYS = {
    ArrowDown: () => choose(chosen + 1),
    ArrowUp: () => choose(chosen - 1),
  };

  addEventListener("keydown", (event) => {
    const action = (event.target === query ? SEARCH_KEYS : KEYS)[event.key];
    if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    action();
  });
  document.getElementById("search").addEventListener("submit", (event) => {
    event.preventDefault();
    if (!results[chosen]) return;
    query.blur();
    results[chosen].item.querySelector("a").click();
  });
  const reader = document.getElementById("reader");
  reader.addEventListener("click", (event) => {
    if (!event.target.matches(".number") || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    select(event.target.parentElement);
  });
  reader.addEventListener("mouseover", (event) => mark("lit", event.target.closest("[data-line]")));
  reader.addEventListener("mouseleave", () => mark("lit", null));
  query.addEventListener("input", search);
  query.addEventListener("focus", search);
  addEventListener("hashchange", followFragment);
  addEventListener("scroll", showCurrentCard, { passive: true });
  followFragment();
  showCurrentCard();
})();
