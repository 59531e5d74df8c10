// Any JSON value as a tree. A branch is drawn when it is first opened.
import { h } from "../dom.js";
import { plural } from "../format.js";
import { isBranch, textOf, typeOf } from "./json.js";

const STEP = 200;
const OPEN_AT_FIRST = 150;

/** With `words`, only what holds them all is kept, with the branches that lead to it. */
export function drawTree(root, words) {
  let room = OPEN_AT_FIRST;
  const lacking = (wanted, text) => wanted.filter((word) => !text.toLowerCase().includes(word));
  const leaf = (value) => h(`span.${typeOf(value)}`, {}, value === "" ? '""' : textOf(value));

  function drawEntries(branch, wanted) {
    const all = Object.entries(branch);
    const holding = all.filter(([key, value]) => !wanted.length || !lacking(wanted, `${key} ${textOf(value)}`).length);
    // Words that are spread over a record's fields keep the whole record.
    const [entries, rest] = holding.length || branch === root ? [holding, wanted] : [all, []];
    const from = (start) => [
      ...entries.slice(start, start + STEP).map(([key, value]) => drawEntry(key, value, lacking(rest, key))),
      ...(entries.length > start + STEP
        ? [
            h(
              "button.button.small",
              { onclick: ({ target }) => target.replaceWith(...from(start + STEP)) },
              "Show more",
            ),
          ]
        : []),
    ];
    return from(0);
  }

  function drawEntry(key, value, wanted) {
    const name = h("span.key", {}, `${key}: `);
    const size = isBranch(value) ? Object.keys(value).length : 0;
    if (!size) return h("div", {}, name, leaf(value));
    const open = size <= room;
    if (open) room -= size;
    const count = plural(size, Array.isArray(value) ? "item" : "field");
    const glimpse = h("span.glimpse", {}, ` ${textOf(value).slice(0, 160)}`);
    const fold = h("details", { open }, h("summary.truncate", {}, name, h("span.muted", {}, count), glimpse));
    const drawOnce = () => fold.open && fold.children.length === 1 && fold.append(...drawEntries(value, wanted));
    fold.addEventListener("toggle", drawOnce);
    drawOnce();
    return fold;
  }

  if (!isBranch(root)) return h("div.json-tree", {}, leaf(root));
  if (!Object.keys(root).length) return h("p.empty", {}, `The result is empty: ${textOf(root)}`);
  const entries = drawEntries(root, words);
  return entries.length ? h("div.json-tree", {}, entries) : h("p.empty", {}, "Nothing matches the filter.");
}
