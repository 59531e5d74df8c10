// A workbook: its sheets' tabs, a formula bar, and one page of cells with a cursor.
import { fill, h } from "../dom.js";
import { drawTabs } from "../workbench/tabs.js";
import { loader, pager, rangeLabels, scroller } from "./controls.js";
import { drawGrid } from "./grid.js";
import { centre, highlight, matchesIn } from "./marks.js";

let formulas = false; // the choice holds for every workbook

function describe({ name, cell }) {
  const result = cell.uncached ? "No saved value" : cell.formula && `= ${cell.value ?? cell.text}`;
  return [
    h("b", {}, name),
    h(
      "span",
      {},
      h("span.mono", {}, cell.formula ?? cell.value ?? cell.text),
      [result, cell.link].map((text) => text && h("span.muted", {}, ` ${text}`)),
      cell.comment && h("span.comment", {}, `Comment: ${cell.comment}`),
    ),
  ];
}

export function sheetsView(outline, { part, place, pattern, tools }) {
  const { sheets } = outline;
  const box = scroller("Cells", place);
  const bar = h("div.formula-bar", { role: "status", "aria-label": "Formula bar" });
  const tabs = h("div.tabs.grow", { role: "tablist", "aria-label": "Sheets" });
  const pages = pager("Rows", (page) => go({ sheet: at.sheet, page }));
  const foot = h("div.pane-bar.sheet-bar", {}, tabs, pages);
  const load = loader(box, part);
  let at, rows, slots, cursor;

  function select(slot) {
    cursor?.element.removeAttribute("aria-selected");
    cursor = slot;
    slot.element.ariaSelected = true;
    fill(bar, describe(slot));
  }

  function draw(choose) {
    const grid = drawGrid(sheets[at.sheet], rows, formulas);
    slots = grid.slots;
    fill(box, grid.table);
    select(choose() ?? slots[0][0]);
    const cells = pattern ? [...box.querySelectorAll("td > div")] : [];
    highlight(cells.flatMap((cell) => matchesIn(cell, pattern)));
  }
  const named = (name) => () => slots.flat().find((slot) => slot.name === name);

  /** `edge` is the row and column to arrive at when the cursor walks in from another page. */
  function go({ sheet, page = 0, cell, scroll, edge }) {
    const { pages: ranges } = sheets[sheet];
    at = { sheet, page: Math.max(0, Math.min(page, ranges.length - 1)) };
    const tab = ({ name, hidden }, key) => {
      const mark = hidden && h("span.badge.warn", {}, "hidden");
      return { key, label: name, title: name, mark, select: () => go({ sheet: key }) };
    };
    drawTabs(tabs, sheets[0].name ? sheets.map(tab) : [], sheet);
    pages.show(rangeLabels(ranges), at.page);
    foot.hidden = !sheets[0].name && ranges.length < 2;
    cursor = null;
    load(ranges.length && `sheet-${sheet}-${at.page}`, (loaded) => {
      if (!loaded) return fill(bar), fill(box, h("p.empty", {}, "This sheet is empty."));
      rows = loaded.rows;
      draw(edge ? () => slots.at(edge[0])[edge[1]] : named(cell));
      box.scrollTo(...(scroll ?? [0, 0]));
      if (!scroll && (cell || edge)) centre(box, cursor.element);
    });
  }

  function move(row, column) {
    const page = at.page + (row < 0 ? -1 : 1);
    if (!slots[row] && sheets[at.sheet].pages[page]) return go({ ...at, page, edge: [row < 0 ? -1 : 0, column] });
    select(slots[Math.max(0, Math.min(row, slots.length - 1))][column] ?? cursor);
    cursor.element.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  box.onclick = ({ target }) => {
    const slot = cursor && slots.flat().find(({ element }) => element.contains(target));
    if (slot) select(slot);
  };
  box.onkeydown = (event) => {
    if (!cursor || event.altKey) return;
    const { row, column, element } = cursor;
    const target = {
      ArrowUp: [row - 1, column],
      ArrowDown: [row + element.rowSpan, column],
      ArrowLeft: [row, column - 1],
      ArrowRight: [row, column + element.colSpan],
      PageUp: [row - 15, column],
      PageDown: [row + 15, column],
      Home: [row, 0],
      End: [row, slots[row].length - 1],
    }[event.key];
    if (!target) return;
    event.preventDefault();
    move(...target);
  };
  box.oncopy = (event) => {
    if (!cursor || !getSelection().isCollapsed) return;
    event.preventDefault();
    event.clipboardData.setData("text/plain", cursor.element.textContent);
  };

  if (outline.formulas) {
    const onchange = ({ target }) => {
      formulas = target.checked;
      if (cursor) draw(named(cursor.name));
    };
    tools.append(h("label", {}, h("input", { type: "checkbox", checked: formulas, onchange }), "Formulas"));
  }
  if (!sheets.length) return { element: h("p.empty", {}, "This workbook has no sheets of cells."), place: () => ({}) };
  go(sheets[place.sheet] ? place : { sheet: Math.max(0, sheets.findIndex((sheet) => !sheet.hidden)) });
  return {
    element: h("div.pane", {}, bar, box, foot),
    place: () => ({ ...at, cell: cursor?.name, scroll: box.position }),
  };
}
