// Voices by bars, showing which bars are short or long. One tab stop; the arrow keys move within it.
import { fill, h } from "../dom.js";
import { plural } from "../format.js";
import { voiceLabels } from "./names.js";

const MOST_CELLS = 3000;
const SIGNS = { full: "", short: "−", long: "+", edge: "◦", missing: "×" };
const MEANINGS = { short: "short", long: "long", edge: "first or last, not full", missing: "missing" };

function describe(name, number, bar) {
  const state = !bar ? "missing" : bar.fit === "full" ? "full" : `${MEANINGS[bar.fit]}, ${bar.length} of ${bar.full}`;
  return `${name}, bar ${number}: ${state}`;
}

/** `onPick` gets the bar as the report has it (line, column, end_line…), with its `voice` and number `bar`. */
export function barGrid(element, { onPick = () => {} } = {}) {
  const table = h("table", { role: "grid", "aria-label": "Bars of each voice", onclick, onkeydown });
  const scroller = h("div.bar-grid-scroller", { tabindex: -1 }, table);
  const legend = h("p.bar-grid-legend.small.muted");
  let [voices, columns, row, column, shape] = [[], 0, 0, 0, ""];
  element.classList.add("bar-grid");
  fill(element, scroller, legend);

  const current = () => table.tBodies[0]?.rows[row]?.cells[column + 1];

  function moveTo(toRow, toColumn) {
    current()?.setAttribute("tabindex", -1);
    current()?.removeAttribute("aria-selected");
    row = Math.max(0, Math.min(toRow, voices.length - 1));
    column = Math.max(0, Math.min(toColumn, columns - 1));
    current()?.setAttribute("tabindex", 0);
  }

  function select(toRow, toColumn) {
    moveTo(toRow, toColumn);
    const cell = current();
    if (!cell) return;
    cell.setAttribute("aria-selected", true);
    const [pane, names, box] = [scroller, cell.parentNode.cells[0], cell].map((each) => each.getBoundingClientRect());
    if (box.left < names.right || box.right > pane.right) scroller.scrollLeft += box.left - (names.right + pane.right) / 2;
    if (box.top < pane.top || box.bottom > pane.bottom) scroller.scrollTop += box.top - (pane.top + pane.bottom) / 2;
  }

  function pick() {
    const { id, bars } = voices[row];
    const index = Math.min(column, bars.length - 1);
    if (index >= 0) onPick({ ...bars[index], voice: id, bar: index + 1 });
  }

  function onclick({ target }) {
    if (target.tagName !== "TD") return;
    select(target.parentNode.sectionRowIndex, target.cellIndex - 1);
    pick();
  }

  function onkeydown(event) {
    const steps = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0], PageUp: [0, -8], PageDown: [0, 8], Home: [0, -columns], End: [0, columns] };
    const step = steps[event.key];
    if (event.altKey || event.ctrlKey || event.metaKey || !(step || event.key === "Enter" || event.key === " ")) return;
    event.preventDefault();
    select(row + (step?.[0] ?? 0), column + (step?.[1] ?? 0));
    current().focus({ preventScroll: true });
    if (!step) pick();
  }

  function draw() {
    const numbers = Array.from({ length: columns }, (_, index) => index + 1);
    const heading = (number) => h("th", { scope: "col" }, h(number % 4 === 1 ? "span" : "span.visually-hidden", {}, number));
    const labels = voiceLabels(voices);
    const rowOf = ({ id, bars }) => {
      const label = labels.get(id);
      const cellOf = (number) => {
        const [fit, title] = [bars[number - 1]?.fit ?? "missing", describe(label, number, bars[number - 1])];
        return h("td", { "data-fit": fit, tabindex: -1, title, "aria-label": title }, SIGNS[fit]);
      };
      return h("tr", {}, h("th.truncate", { scope: "row", title: label }, label), numbers.map(cellOf));
    };
    const [focused, selected] = [table.contains(document.activeElement), current()?.ariaSelected];
    const corner = h("th", { scope: "col" }, "Bar");
    fill(table, columns > 0 && [h("thead", {}, h("tr", {}, corner, numbers.map(heading))), h("tbody", {}, voices.map(rowOf))]);
    moveTo(row, column);
    if (selected) current()?.setAttribute("aria-selected", true);
    if (focused) current()?.focus({ preventScroll: true });
  }

  function explain(longest) {
    const counts = Object.keys(MEANINGS).map((fit) => [fit, table.querySelectorAll(`[data-fit=${fit}]`).length]);
    const keys = counts.filter(([, count]) => count).map(([fit, count]) => h("span", {}, h("b", {}, SIGNS[fit]), ` ${MEANINGS[fit]}: ${count}`));
    const summary = longest > columns ? `The first ${columns} of ${plural(longest, "bar")}` : `${plural(longest, "bar")} as played`;
    fill(legend, longest ? [h("span", {}, keys.length ? summary : `${summary}, all full`), keys] : "Bars appear here once there are notes.");
  }

  return {
    show(grid) {
      voices = grid;
      const longest = Math.max(0, ...grid.map(({ bars }) => bars.length));
      columns = Math.min(longest, Math.ceil(MOST_CELLS / grid.length));
      const next = JSON.stringify(grid, ["id", "name", "bars", "fit", "length", "full"]);
      if (next === shape) return;
      shape = next;
      draw();
      explain(longest);
    },
    reveal({ voice, bar }) {
      const index = voices.findIndex(({ id }) => id === voice);
      if (bar && bar <= columns) select(Math.max(index, 0), bar - 1);
      else current()?.removeAttribute("aria-selected");
    },
  };
}
