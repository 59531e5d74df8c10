// Resizable panes. A `.splitter` sizes the pane before it, as a percentage of their parent.
const STEP = 2;
const SNAP = 4;

function wire(splitter) {
  const [first, second] = [splitter.previousElementSibling, splitter.nextElementSibling];
  const across = splitter.ariaOrientation === "vertical";
  const key = `pane:${splitter.dataset.name}`;
  const usual = Number(splitter.ariaValueNow);
  const most = Number(splitter.ariaValueMax);
  let size;
  let unfolded = usual;

  function resize(wanted) {
    size = wanted < SNAP ? 0 : Math.min(wanted, most);
    first.style.flex = `0 0 ${size}%`;
    first.classList.toggle("folded", size === 0);
    splitter.ariaValueNow = Math.round(size);
  }
  function choose(wanted) {
    resize(wanted);
    localStorage.setItem(key, size);
  }
  function fold() {
    if (size) unfolded = size;
    choose(size ? 0 : unfolded);
  }
  second.style.flex = "1 1 0";
  resize(Number(localStorage.getItem(key) ?? usual));

  splitter.onpointerdown = (event) => splitter.setPointerCapture(event.pointerId);
  splitter.onpointermove = (event) => {
    if (!splitter.hasPointerCapture(event.pointerId)) return;
    const box = splitter.parentElement.getBoundingClientRect();
    choose(100 * (across ? (event.clientX - box.left) / box.width : (event.clientY - box.top) / box.height));
  };
  splitter.ondblclick = fold;
  splitter.onkeydown = (event) => {
    const moves = {
      [across ? "ArrowLeft" : "ArrowUp"]: () => choose(size - STEP),
      [across ? "ArrowRight" : "ArrowDown"]: () => choose(Math.max(size + STEP, SNAP)),
      Home: () => choose(usual),
      Enter: fold,
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key]();
  };
  first.addEventListener("unfold", () => size || fold());
  for (const button of document.querySelectorAll(`[data-fold="${splitter.id}"]`))
    button.addEventListener("click", fold);
}

export function wireSplitters() {
  document.querySelectorAll(".splitter").forEach(wire);
}

/** Opens whichever folded panes hide this element. */
export function unfold(element) {
  element.dispatchEvent(new Event("unfold", { bubbles: true }));
}
