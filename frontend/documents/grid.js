// One page of a sheet as a table.
import { h } from "../dom.js";

const LONG_TEXT = 36;

/** A filled cell keeps its own colours in both themes. Any other ink is lightened for the dark one. */
function css({ bold, italic, struck, ink, fill, align, indent } = {}) {
  const filled = fill && (fill !== "#ffffff" || ink === "#ffffff");
  const contrast = `oklch(from ${fill} clamp(0, (0.6 - l) * 1000, 1) 0 0)`;
  const themed = ink && ink !== "#ffffff" && `light-dark(${ink}, oklch(from ${ink} max(l, 0.75) c h))`;
  const rules = [
    bold && "font-weight: 600",
    italic && "font-style: italic",
    struck && "text-decoration: line-through",
    align && `text-align: ${align}`,
    indent && `padding-left: ${Number(indent) + 0.5}em`,
    filled ? `background: ${fill}; color: ${ink && ink !== fill ? ink : contrast}` : themed && `color: ${themed}`,
  ];
  return rules.filter(Boolean).join("; ") || null;
}

function drawCell(cell, name, formulas, spills) {
  const asFormula = cell.formula && (formulas || cell.uncached);
  const text = asFormula ? cell.formula : cell.text;
  const attributes = {
    id: `cell-${name}`,
    rowspan: cell.span?.[0],
    colspan: cell.span?.[1],
    style: css(cell.style),
    title: cell.comment ?? (cell.uncached && "No value was saved for this formula"),
  };
  const element = h("td", attributes, text && h("div", {}, text));
  element.classList.toggle("figure", Boolean(cell.number && !asFormula));
  element.classList.toggle("formula", Boolean(asFormula));
  element.classList.toggle("uncached", Boolean(cell.uncached));
  element.classList.toggle("commented", Boolean(cell.comment));
  element.classList.toggle("long", text.length > LONG_TEXT);
  if (spills && text.length > LONG_TEXT / 3 && !cell.span && !cell.number && !cell.style?.fill) {
    element.colSpan = spills;
  }
  return element;
}

function heading(text, scope, hidden) {
  return h(hidden ? "th.hidden-line" : "th", { scope, title: hidden && "Hidden in the file" }, String(text));
}

/** Returns the table, and for each row and column the {element, cell, name, row, column} that covers it. */
export function drawGrid(sheet, rows, formulas) {
  const slots = rows.map(() => []);
  const lines = rows.map(({ number, hidden, cells }, row) => {
    const line = h("tr", {}, heading(number, "row", hidden));
    const alone = Object.keys(cells).length === 1 && !slots[row].length;
    sheet.columns.forEach(({ name: letters }, column) => {
      if (slots[row][column]) return;
      const [cell, name] = [cells[column] ?? { text: "" }, letters + number];
      // As in a spreadsheet, a title runs on over the empty cells beside it rather than widen its column.
      const element = drawCell(cell, name, formulas, alone && sheet.columns.length - column);
      const slot = { element, cell, name, row, column };
      for (const covered of slots.slice(row, row + element.rowSpan)) {
        for (let across = 0; across < element.colSpan; across++) covered[column + across] = slot;
      }
      line.append(element);
    });
    return line;
  });
  const head = h("tr", {}, h("td"), sheet.columns.map(({ name, hidden }) => heading(name, "col", hidden)));
  const attributes = { role: "grid", "aria-readonly": "true", "aria-label": sheet.name || "Table" };
  return { slots, table: h("table.document-grid", attributes, h("thead", {}, head), h("tbody", {}, lines)) };
}
