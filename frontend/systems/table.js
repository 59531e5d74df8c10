// The lists of records in a result, as tables.
import { fill, h } from "../dom.js";
import { isRecord, own, textOf, typeOf } from "./json.js";

const ROWS_STEP = 200;
const DEEPEST = 3;
const collator = new Intl.Collator(document.querySelector("#tool").lang || undefined, { numeric: true });

export const isCutMark = (value) => isRecord(value) && value._truncated === true;

/** Each is {path, rows, columns}, the longest first. A paged result holds its list under some key. */
export function tablesIn(value, path = []) {
  if (isRecord(value) && path.length < DEEPEST) {
    const tables = Object.entries(value).flatMap(([key, inner]) => tablesIn(inner, [...path, key]));
    return tables.sort((a, b) => b.rows.length - a.rows.length);
  }
  const rows = Array.isArray(value) ? value.filter((row) => !isCutMark(row)) : [];
  if (!rows.length || !rows.every(isRecord)) return [];
  return [{ path, rows, columns: [...new Set(rows.flatMap(Object.keys))] }];
}

/** What a result holds besides this table, such as its total and its page, as [name, value]. */
export function factsBeside(value, [key, ...deeper], prefix = "") {
  if (key === undefined) return [];
  return Object.entries(value).flatMap(([name, inner]) =>
    name === key ? factsBeside(inner, deeper, `${prefix}${name}.`) : [[prefix + name, inner]],
  );
}

/** Amounts often come as text, and a collator would put "-5" before "-20" and "1.5" before "1.25". */
function compare(first, second) {
  const [a, b] = [textOf(first), textOf(second)];
  const [x, y] = [Number(a), Number(b)];
  return Number.isNaN(x) - Number.isNaN(y) || x - y || collator.compare(a, b);
}

export class Table {
  #order = null;
  #most = ROWS_STEP;

  constructor({ path, rows, columns }) {
    Object.assign(this, { path, rows, columns, kept: rows });
    this.headings = columns.map((column) => {
      const numeric = rows.every((row) => ["number", "null", "undefined"].includes(typeOf(own(row, column))));
      const button = h("button", { onclick: () => this.#sortBy(column) }, column);
      return h(numeric ? "th.numeric" : "th", { scope: "col" }, button);
    });
    this.body = h("tbody");
    this.more = h(
      "button.button.small",
      { onclick: () => this.#draw((this.#most += ROWS_STEP * 5)) },
      "Show more rows",
    );
    this.element = h(
      "div",
      {},
      h("table.records", {}, h("thead", {}, h("tr", {}, this.headings)), this.body),
      this.more,
    );
  }

  filter(words) {
    const holds = (text) => words.every((word) => text.includes(word));
    this.kept = this.rows.filter((row) => holds(Object.values(row).map(textOf).join("\n").toLowerCase()));
    this.#draw();
  }

  /** The rows that pass the filter, in their order, ready to paste into the answer. */
  get markdown() {
    const line = (cells) =>
      `| ${cells
        .map((cell) =>
          textOf(cell)
            .replace(/[\\|]/g, "\\$&")
            .replace(/\s*[\r\n]\s*/g, " "),
        )
        .join(" | ")} |\n`;
    const rows = this.#sorted().map((row) => this.columns.map((column) => own(row, column) ?? ""));
    return [this.columns, this.columns.map(() => "---"), ...rows].map(line).join("");
  }

  /** Ascending, descending, and then as the system gave them. */
  #sortBy(column) {
    const sign = this.#order?.column === column ? (this.#order.sign > 0 ? -1 : 0) : 1;
    this.#order = sign ? { column, sign } : null;
    this.headings.forEach((heading, at) => {
      heading.ariaSort = sign && this.columns[at] === column ? (sign > 0 ? "ascending" : "descending") : null;
    });
    this.#draw();
  }

  #sorted() {
    if (!this.#order) return this.kept;
    const { column, sign } = this.#order;
    const blank = (row) => (own(row, column) ?? "") === "";
    return this.kept.toSorted((a, b) => blank(a) - blank(b) || sign * compare(own(a, column), own(b, column)));
  }

  #draw() {
    const cell = (value) => h(`td.${typeOf(value)}`, {}, h("div", {}, textOf(value)));
    const row = (record) =>
      h(
        "tr",
        {},
        this.columns.map((column) => cell(own(record, column))),
      );
    fill(this.body, this.#sorted().slice(0, this.#most).map(row));
    this.more.hidden = this.kept.length <= this.#most;
  }
}
