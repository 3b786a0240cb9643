// What every page has: helpers for its elements, the switch between light and dark, and the link
// that skips the masthead.
"use strict";

/**
 * An element that the page's template is sure to have.
 * @param {string} id
 */
function byId(id) {
  return findOne(`#${id}`, HTMLElement);
}

/**
 * The first match, which must be there and of this type: `findOne("#query", HTMLInputElement)`.
 * @template {Element} T
 * @param {string} selector
 * @param {new () => T} type
 * @param {ParentNode} root
 */
function findOne(selector, type, root = document) {
  const found = root.querySelector(selector);
  if (!(found instanceof type)) throw new Error(`The page has no ${type.name} for ${selector}`);
  return found;
}

/**
 * @param {string} selector
 * @param {ParentNode} root
 */
function findAll(selector, root = document) {
  return /** @type {HTMLElement[]} */ ([...root.querySelectorAll(selector)]);
}

/**
 * A new element. Children that are strings become text, whatever they hold.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {...(Node | string)} children
 */
function element(tag, className = "", ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

/**
 * Scroll a pane, and nothing outside it, until a row is well inside it.
 * @param {HTMLElement} pane
 * @param {HTMLElement | undefined} node
 */
function scrollPane(pane, node) {
  if (!node) return;
  const margin = Math.min(32, (pane.clientHeight - node.offsetHeight) / 4);
  const above = node.offsetTop - margin < pane.scrollTop;
  const below = node.offsetTop + node.offsetHeight + margin > pane.scrollTop + pane.clientHeight;
  if (above || below) {
    pane.scrollTop = node.offsetTop - Math.max(0, (pane.clientHeight - node.offsetHeight) / 2);
  }
}

/**
 * Give a class to just these nodes, of all those inside a container.
 * @param {Element} container
 * @param {string} className
 * @param {(Element | null | undefined)[]} nodes
 */
function mark(container, className, nodes) {
  for (const node of findAll(`.${className}`, container)) node.classList.remove(className);
  for (const node of nodes) node?.classList.add(className);
}

/**
 * Does what a table has for a key that was pressed by itself.
 * @param {KeyboardEvent} press
 * @param {Record<string, () => void>} actions
 */
function obeyKey(press, actions) {
  if (press.altKey || press.ctrlKey || press.metaKey || press.isComposing) return;
  if (press.key in actions) press.preventDefault();
  actions[press.key]?.();
}

/** The reader's choices. A browser may deny storage to a local file, and they are then not kept. */
const preferences = {
  /** @param {string} key */
  get(key) {
    try {
      return localStorage.getItem(key);
    } catch {
      return null;
    }
  },

  /**
   * @param {string} key
   * @param {string} value
   */
  set(key, value) {
    try {
      localStorage.setItem(key, value);
    } catch {
      // The choice still lasts as long as the page.
    }
  },
};

{
  const THEME_KEY = "genmirror-theme";
  const root = document.documentElement;
  const saved = preferences.get(THEME_KEY);
  if (saved) root.dataset.theme = saved;
  addEventListener("DOMContentLoaded", () => {
    byId("theme").addEventListener("click", () => {
      const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
      root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
      preferences.set(THEME_KEY, root.dataset.theme);
    });
    // Following the link would replace the fragment, where a page keeps the reader's place.
    findOne(".skip", HTMLElement).addEventListener("click", (click) => {
      click.preventDefault();
      byId("content").focus();
    });
  });
}
