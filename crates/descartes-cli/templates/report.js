// @ts-check
// Filters and folds the tree. The page reads in full without this.
"use strict";
(() => {
  const tools = document.getElementById("tools");
  if (!tools) return;
  const filter = /** @type {HTMLInputElement} */ (document.getElementById("filter"));
  const fold = /** @type {HTMLElement} */ (document.getElementById("fold"));
  const noMatch = /** @type {HTMLElement} */ (document.getElementById("no-match"));
  const chips = /** @type {HTMLElement[]} */ ([...tools.querySelectorAll("[data-show]")]);
  const doubts = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll(".doubt")]);
  /** The class of the doubts to show, or "" for all. */
  let shown = "";

  /** @param {Element} doubt @returns {boolean} */
  function matches(doubt) {
    const own = [...doubt.children].filter((part) => !part.matches(".doubt"));
    const text = own.map((part) => part.textContent).join(" ").toLowerCase();
    return (!shown || doubt.classList.contains(shown)) && text.includes(filter.value.trim().toLowerCase());
  }

  /** A doubt that only leads to a match stays, without its finding. @returns {void} */
  function apply() {
    for (const doubt of [...doubts].reverse()) {
      const isMatch = matches(doubt);
      doubt.hidden = !isMatch && !doubt.querySelector(".doubt:not([hidden])");
      doubt.classList.toggle("on-the-way", !isMatch);
      if (!isMatch && !doubt.hidden) doubt.open = true;
    }
    for (const chip of chips) chip.setAttribute("aria-pressed", String(chip.dataset.show === shown));
    noMatch.hidden = doubts.some((doubt) => !doubt.hidden);
  }

  /** Brings back a doubt that a link leads to. @param {string} id @returns {void} */
  function reveal(id) {
    const target = document.getElementById(id);
    if (target?.matches(".on-the-way")) {
      shown = filter.value = "";
      apply();
    }
    for (let at = target; at; at = at.parentElement) {
      if (at instanceof HTMLDetailsElement) at.open = true;
    }
  }

  for (const chip of chips) {
    chip.addEventListener("click", () => {
      shown = chip.dataset.show ?? "";
      apply();
    });
  }
  filter.addEventListener("input", apply);
  fold.addEventListener("click", () => {
    const open = fold.textContent !== "Fold all";
    for (const doubt of doubts) doubt.open = open;
    fold.textContent = open ? "Fold all" : "Unfold all";
  });
  document.addEventListener("click", ({ target }) => {
    const link = target instanceof Element && target.closest("a[href^='#']");
    if (link instanceof HTMLAnchorElement) reveal(link.hash.slice(1));
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target === filter || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    filter.focus();
  });
  tools.hidden = false;
})();
