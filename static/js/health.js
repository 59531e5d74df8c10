// Ticking tasks on the task-health page. Shift extends a selection, and / goes to the search box.
(() => {
  const boxes = () => [...document.querySelectorAll('#deciding [name="task"]')];
  let last = null;

  function recount() {
    const page = document.getElementById("tick-page");
    if (!page) return;
    const all = document.getElementById("tick-all");
    const ticked = boxes().filter((box) => box.checked).length;
    page.checked = ticked > 0 && ticked === boxes().length;
    page.indeterminate = ticked > 0 && !page.checked;
    if (all && !page.checked) all.checked = false;
    const count = all?.checked ? Number(all.value) : ticked;
    document.getElementById("ticked").textContent = count
      ? `${count.toLocaleString("en")} ticked`
      : "Tick tasks to decide on them together.";
  }

  document.addEventListener("click", ({ target, shiftKey }) => {
    if (!target.matches('#deciding [type="checkbox"]')) return;
    const list = boxes();
    let range = list;
    if (target.name === "task") {
      const ends = [list.indexOf(last), list.indexOf(target)];
      range = shiftKey && ends[0] >= 0 ? list.slice(Math.min(...ends), Math.max(...ends) + 1) : [];
      last = target;
    }
    for (const box of range) box.checked = target.checked;
    recount();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches('input:not([type="checkbox"])')) return;
    event.preventDefault();
    document.getElementById("health-search").select();
  });
  document.addEventListener("htmx:afterSwap", recount);
  window.addEventListener("pageshow", recount);
})();
