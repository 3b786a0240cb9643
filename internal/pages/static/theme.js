// The page follows the system's light or dark setting until the reader picks the other one.
(() => {
  "use strict";
  const KEY = "genmirror-theme";
  const root = document.documentElement;

  // A browser may deny storage to a local file. The choice then lasts as long as the page.
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  function toggle() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme ?? system) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem(KEY, root.dataset.theme));
  }

  const saved = withStorage((storage) => storage.getItem(KEY));
  if (saved) root.dataset.theme = saved;
  addEventListener("DOMContentLoaded", () => {
    document.getElementById("theme").addEventListener("click", toggle);
  });
})();
