// What every page does. Loaded before the first paint, so that the chosen theme never flashes.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");

  function applyTheme() {
    root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    dispatchEvent(new Event("themechange"));
  }
  applyTheme();
  system.addEventListener("change", applyTheme);
  addEventListener("storage", (event) => event.key === "theme" && applyTheme());
  addEventListener("click", (event) => {
    if (!event.target.closest("[data-switch-theme]")) return;
    localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
    applyTheme();
  });

  // The server writes times in UTC.
  const local = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
  addEventListener("htmx:load", (event) => {
    for (const time of event.target.querySelectorAll("time[datetime]")) {
      time.textContent = local.format(new Date(time.dateTime));
    }
  });

  // A fold can be opened before htmx listens to it.
  addEventListener("htmx:load", (event) => {
    for (const fold of event.target.querySelectorAll("details[open][hx-trigger^=toggle]")) {
      fold.dispatchEvent(new Event("toggle"));
    }
  });

  let hiding;
  function complain(message) {
    const toast = document.getElementById("toast");
    toast.textContent = message;
    toast.hidden = false;
    clearTimeout(hiding);
    hiding = setTimeout(() => (toast.hidden = true), 8000);
  }
  addEventListener("toast", (event) => complain(event.detail));
  addEventListener("htmx:sendError", () => complain("The server does not answer. Check that it is running."));
  addEventListener("htmx:responseError", (event) =>
    complain(`The server answered with error ${event.detail.xhr.status}. Reload the page and try again.`),
  );
})();
