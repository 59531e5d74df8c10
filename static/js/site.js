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
  addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
    const explained = [413, 507].includes(xhr.status) && xhr.getResponseHeader("Content-Type") === "application/json";
    if (explained) complain(JSON.parse(xhr.responseText).error);
    else complain(`The server answered with error ${xhr.status}. Reload the page and try again.`);
  });

  // The server would refuse these too, but on another page, and only once the browser has sent them.
  function refuseExcess(event) {
    const { mostBytes, tooLarge, mostFiles, tooMany } = event.target.dataset;
    if (!mostBytes) return;
    const files = [...event.target.querySelectorAll("[type=file]")].flatMap((input) => [...input.files]);
    const size = files.reduce((sum, file) => sum + file.size, 0);
    const refusal = size > mostBytes ? tooLarge : files.length > mostFiles && tooMany;
    if (!refusal) return;
    event.preventDefault();
    event.stopPropagation();
    complain(refusal);
  }
  addEventListener("submit", refuseExcess, { capture: true });
})();
