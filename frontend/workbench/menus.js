// A `details.menu` closes on a choice, on a click elsewhere and on Escape.
export function wireMenus() {
  for (const menu of document.querySelectorAll("details.menu")) {
    const summary = menu.querySelector("summary");
    addEventListener("click", (event) => summary.contains(event.target) || (menu.open = false));
    menu.addEventListener("keydown", (event) => {
      if (event.key !== "Escape") return;
      menu.open = false;
      summary.focus();
    });
  }
}
