// The keyboard on the list of tasks, and what must outlast each new set of results.
(() => {
  const search = document.getElementById("task-search");
  if (!search) return;
  const catalogue = document.getElementById("catalogue");

  addEventListener("keydown", (event) => {
    if (event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    const rows = [...catalogue.querySelectorAll(".task-title")];
    const at = rows.indexOf(event.target);
    if (event.key === "/" && event.target !== search) {
      search.focus();
      search.select();
    } else if (event.key === "ArrowDown" && !event.target.closest(".facets")) {
      rows[at + 1]?.focus();
    } else if (event.key === "ArrowUp" && at >= 0) {
      (rows[at - 1] ?? search).focus();
    } else if (event.key === "Escape" && at >= 0) {
      search.focus();
    } else {
      return;
    }
    event.preventDefault();
  });

  // Pinyin that is still being composed is not a query.
  search.addEventListener("input", (event) => event.isComposing && event.stopPropagation());
  search.addEventListener("compositionend", () => search.dispatchEvent(new Event("input", { bubbles: true })));

  // An answer to an older state of the form would undo a box that was ticked since.
  search.form.addEventListener("input", () => htmx.trigger(search.form, "htmx:abort"));

  // Enter opens a lone match, such as that of a pasted id, and otherwise moves to the first.
  let entered = false;
  search.form.addEventListener("submit", () => (entered = document.activeElement === search));
  search.form.addEventListener("input", () => (entered = false));
  catalogue.addEventListener("htmx:afterSettle", () => {
    const rows = entered ? catalogue.querySelectorAll(".task-title") : [];
    entered = false;
    rows[0]?.focus();
    if (rows.length === 1) rows[0].click();
  });

  let unfolded = [];
  let focused = null;
  catalogue.addEventListener("htmx:beforeSwap", () => {
    unfolded = [...catalogue.querySelectorAll("details[open]")].map((details) => details.id);
    focused = catalogue.contains(document.activeElement) ? document.activeElement : null;
  });
  catalogue.addEventListener("htmx:afterSwap", () => {
    for (const id of unfolded) document.getElementById(id)?.setAttribute("open", "");
    if (focused?.matches(".task-title")) catalogue.querySelector(".task-title")?.focus();
    for (const box of catalogue.querySelectorAll("input")) {
      if (box.name === focused?.name && box.value === focused.value) box.focus({ preventScroll: true });
    }
    document.getElementById("task-announcer").textContent = document.getElementById("task-count").textContent;
  });
})();
