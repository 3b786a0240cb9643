// What every page does: the switch between light and dark, and the link that skips the masthead.
"use strict";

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

(() => {
  const THEME_KEY = "genmirror-theme";
  const root = document.documentElement;

  function toggleTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    root.dataset.theme = theme;
    preferences.set(THEME_KEY, theme);
  }

  /**
   * Following the link would replace the fragment, where a page keeps the reader's place.
   * @param {Event} click
   */
  function skipToContent(click) {
    click.preventDefault();
    document.getElementById("content")?.focus();
  }

  const saved = preferences.get(THEME_KEY);
  if (saved) root.dataset.theme = saved;
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme")?.addEventListener("click", toggleTheme);
    document.querySelector(".skip")?.addEventListener("click", skipToContent);
  });
})();
