// One call and what it returned.
import { url } from "../api.js";
import { fill, h, setText, toast } from "../dom.js";
import { plural } from "../format.js";
import { isDryRun } from "./effects.js";
import { isBranch, isRecord, textOf } from "./json.js";
import { brief } from "./lists.js";
import { nextPage } from "./paging.js";
import { modeSwitch } from "./switch.js";
import { factsBeside, isCutMark, Table, tablesIn } from "./table.js";
import { drawTree } from "./tree.js";

const FACT_LENGTH = 120;
const small = (label, onclick, title) => h("button.button.quiet.small", { onclick, title }, label);
const count = (value) => Number(textOf(value)).toLocaleString("en");

function cutNotice({ result, truncated }) {
  const mark = [result, Array.isArray(result) && result.at(-1)].find(isCutMark);
  if (!mark && !truncated) return null;
  const size = mark?._total
    ? `Only the first ${count(mark._returned)} of ${count(mark._total)} items came back.`
    : `Only the start of ${mark?._total_chars ? `its ${count(mark._total_chars)} characters` : "it"} came back.`;
  return h(
    "p.notice.warning",
    { id: "cut", title: mark?._note },
    h("b", {}, "Truncated. "),
    size,
    " Narrow the query, or ask for pages.",
  );
}

function copyButton(text) {
  const button = small("Copy", copy, "Copy a table as Markdown, and anything else as JSON");
  async function copy() {
    try {
      await navigator.clipboard.writeText(text());
    } catch {
      return toast("The browser does not let this page copy. Select the text and copy it yourself.");
    }
    setText(button, "Copied");
    setTimeout(setText, 1500, button, "Copy");
  }
  return button;
}

function drawFacts(result, table) {
  const shorten = (text) => (text.length > FACT_LENGTH ? `${text.slice(0, FACT_LENGTH)}… (whole in the tree)` : text);
  const shown = (value) =>
    Array.isArray(value) && value.some(isBranch) ? plural(value.length, "item") : shorten(textOf(value));
  const facts = factsBeside(result, table.path).map(([name, value]) =>
    h("span", {}, h("span.muted", {}, `${name} `), shown(value)),
  );
  return facts.length > 0 && h("div.facts", {}, facts);
}

function drawValue({ number, result, result_text: json }) {
  const tables = tablesIn(result);
  let table = tables.length ? new Table(tables[0]) : null;
  // One record with a list inside it, such as an invoice and its lines, reads better as a tree.
  let mode = table && factsBeside(result, table.path).length <= 8 ? "Table" : "Tree";
  const body = h("div.result-body", { tabindex: 0 });
  const rows = h("span.muted.small.number", { id: "row-count" });
  const filter = h("input.grow", {
    type: "search",
    "aria-label": "Filter the result",
    placeholder: "Filter",
    oninput: draw,
  });
  const csv = h("a.button.quiet.small", { download: true, title: "Download every row of this table" }, "CSV");
  const modes = modeSwitch("Result as", [...(table ? ["Table"] : []), "Tree", "JSON"], (chosen) =>
    draw((mode = chosen)),
  );
  const which = h(
    "select",
    { "aria-label": "Table", onchange: () => draw((table = new Table(tables[which.selectedIndex]))) },
    tables.map(({ path }) => h("option", {}, path.join("."))),
  );

  function draw() {
    const words = filter.value.toLowerCase().match(/\S+/g) ?? [];
    modes.show(mode);
    filter.disabled = mode === "JSON" || !isBranch(result);
    which.hidden = mode !== "Table" || tables.length < 2;
    rows.hidden = mode !== "Table";
    csv.hidden = !table;
    if (table) csv.href = url(`calls/${number}/table.csv`, { path: JSON.stringify(table.path) });
    if (mode !== "Table") return fill(body, mode === "JSON" ? h("pre", {}, json) : drawTree(result, words));
    table.filter(words);
    setText(rows, (words.length ? `${count(table.kept.length)} of ` : "") + plural(table.rows.length, "row"));
    fill(body, drawFacts(result, table), table.element);
  }
  draw();
  const copy = copyButton(() => (mode === "Table" ? table.markdown : json));
  return [h("div.result-tools", {}, modes.element, which, filter, rows, copy, csv), body];
}

function pageNotice(tool, values, result, onCall) {
  const rows = tablesIn(result)[0]?.rows.length;
  const next = rows && nextPage(tool, values, result, rows);
  if (!next) return null;
  const button = h("button.button.small", { onclick: (event) => void onCall(next, event) }, "Next page");
  return h("div.notice.row", {}, h("span.grow", {}, "There are more rows than this page holds."), button);
}

export function drawResult(holder, call, tool, { onRepeat, onEdit }) {
  const values = isRecord(call.arguments) ? call.arguments : {};
  const dry = !call.is_error && isDryRun(tool, values);
  const time = new Date(1000 * Number(textOf(call.at))).toLocaleTimeString();
  const title = `${call.system}.${call.tool}\n${brief(values).slice(0, 1000)}\n${time}, ${Number(textOf(call.seconds)).toFixed(2)} s`;
  fill(
    holder,
    h(
      "div.pane-bar",
      {},
      h(
        "h2.grow.truncate",
        { title },
        `Call ${call.number} `,
        h("b", {}, call.tool),
        ` ${brief(values).slice(0, 300)}`,
      ),
      tool && small("Edit", onEdit, "Put these arguments in the form"),
      small("Repeat", (event) => void onRepeat(values, event), "Make the same call again"),
    ),
    dry &&
      h(
        "div.notice.warning.row",
        { id: "was-dry-run" },
        h("span.grow", {}, h("b", {}, "This was a dry run. "), "Nothing was written."),
        h(
          "button.button.small",
          { onclick: (event) => void onRepeat({ ...values, dry_run: false }, event) },
          "Repeat for real",
        ),
      ),
    cutNotice(call),
    pageNotice(tool, values, call.result, onRepeat),
    call.is_error
      ? h(
          "div.result-body",
          { tabindex: 0 },
          h("p.notice.error.failed", { role: "alert" }, h("b", {}, "The call failed. "), textOf(call.result)),
        )
      : drawValue(call),
  );
}
