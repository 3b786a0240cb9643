// The columns: which of them are shown, and selecting and copying code from only one.
"use strict";

const columns = (() => {
  const HIDDEN_KEY = "genmirror-hidden-columns";
  const NARROWEST_COLUMN = 420;
  // A phone has room for one column, so there the buttons choose it. site.css has the same width.
  const phone = matchMedia("(max-width: 700px)");
  const reader = byId("reader");
  const buttons = findAll("#columns button");
  const names = buttons.map((button) => button.dataset.column ?? "");
  /** @type {string[]} */
  let hidden = [];

  /** @param {string[]} unwanted */
  function hide(unwanted) {
    if (names.every((name) => unwanted.includes(name))) return; // One must stay.
    hidden = unwanted;
    reader.dataset.hidden = unwanted.join(" ");
    for (const button of buttons) {
      button.setAttribute("aria-pressed", String(!hidden.includes(button.dataset.column ?? "")));
    }
  }

  /** @param {string} name */
  function allBut(name) {
    return names.filter((other) => other !== name);
  }

  /** @param {Element | null} line */
  function columnOf(line) {
    return names.find((name) => line?.classList.contains(name)) ?? "";
  }

  function showFirstChoice() {
    const isCrowded = names.length > 3 && innerWidth / names.length < NARROWEST_COLUMN;
    const chosen = preferences.get(HIDDEN_KEY)?.split(" ") ?? (isCrowded ? ["go"] : []);
    hide(phone.matches ? allBut("python") : chosen);
  }

  /**
   * Shows the column of a line of code that an address leads to.
   * @param {HTMLElement} target
   */
  function reveal(target) {
    const name = columnOf(target);
    if (!hidden.includes(name) || !target.querySelector("code")) return;
    hide(phone.matches ? allBut(name) : hidden.filter((other) => other !== name));
  }

  /**
   * Lines wrap differently afterwards, so the page is moved to keep the reader's place.
   * @param {string} name
   */
  function toggle(name) {
    const place = scrollY > 0 ? lines.place() : undefined;
    const top = place?.getBoundingClientRect().top ?? 0;
    if (phone.matches) {
      hide(allBut(name));
    } else {
      hide(names.filter((other) => hidden.includes(other) !== (other === name)));
      preferences.set(HIDDEN_KEY, hidden.join(" "));
    }
    if (place) scrollBy(0, place.getBoundingClientRect().top - top);
  }

  /**
   * A selection runs along the rows, so only the column that it starts in is made selectable.
   * @param {Event} event
   */
  function confineSelection(event) {
    const cell = event.target instanceof Element ? event.target.closest(".line") : null;
    const column = columnOf(cell);
    // Otherwise the old selection would move to the new column, and the pointer would drag it.
    if (column !== reader.dataset.selecting) getSelection()?.removeAllRanges();
    reader.dataset.selecting = column;
  }

  /**
   * Copies a line for each line of code. The browser would drop the blank ones.
   * @param {ClipboardEvent} event
   */
  function copy(event) {
    const selection = getSelection();
    if (!reader.dataset.selecting || !selection || selection.isCollapsed) return;
    const range = selection.getRangeAt(0);
    const parts = findAll(`.line.${reader.dataset.selecting} code`)
      .filter((code) => range.intersectsNode(code) && code.checkVisibility())
      .map((code) => selectedPart(code, range));
    event.clipboardData?.setData("text/plain", parts.join("\n"));
    event.preventDefault();
  }

  /**
   * @param {HTMLElement} code
   * @param {Range} selected
   */
  function selectedPart(code, selected) {
    const part = new Range();
    part.selectNodeContents(code);
    if (code.contains(selected.startContainer)) {
      part.setStart(selected.startContainer, selected.startOffset);
    }
    if (code.contains(selected.endContainer))
      part.setEnd(selected.endContainer, selected.endOffset);
    return part.toString();
  }

  for (const button of buttons) {
    button.addEventListener("click", () => toggle(button.dataset.column ?? ""));
  }
  addEventListener(
    "pointerdown",
    (event) => event.shiftKey || event.button || confineSelection(event),
  );
  addEventListener("copy", copy);
  phone.addEventListener("change", showFirstChoice);
  showFirstChoice();

  return { reveal, keys: Object.fromEntries(names.map((name, n) => [n + 1, () => toggle(name)])) };
})();
