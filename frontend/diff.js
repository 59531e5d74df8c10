// Draws the changes of a working folder, for the workbench and for the result page.
import { h } from "./dom.js";
import { plural } from "./format.js";

const LINES_OPEN_AT_FIRST = 1500;
const KINDS = { "+": "added", "-": "removed", " ": "same" };

function drawLines(diff) {
  const lines = h("div.diff-lines");
  let before, after;
  for (const line of diff.replace(/\n$/, "").split("\n")) {
    const hunk = line.match(/^@@ -(\d+)\S* \+(\d+)/);
    if (hunk) [before, after] = [Number(hunk[1]), Number(hunk[2])];
    const kind = KINDS[line[0]] ?? "hunk";
    const numbers = {
      "data-before": (kind === "same" || kind === "removed") && before++,
      "data-after": (kind === "same" || kind === "added") && after++,
    };
    lines.append(h(`div.${kind}`, numbers, h("span", {}, line.replace(/\r$/, ""))));
  }
  return lines;
}

export function drawCounts(files) {
  const sum = (name) => files.reduce((total, file) => total + file[name], 0);
  return h(
    "span.diff-counts",
    {},
    h("span.added", {}, `+${sum("added")}`),
    " ",
    h("span.removed", {}, `−${sum("removed")}`),
  );
}

function drawFile(file, open, actions) {
  const fold = h(
    "details",
    { open },
    h(
      "summary",
      {},
      h("span.mono.truncate", { title: file.path }, file.path),
      file.status !== "modified" && h(`span.badge.${file.status === "added" ? "good" : "bad"}`, {}, file.status),
      h("span.grow"),
      file.added + file.removed > 0 && drawCounts([file]),
    ),
    file.note ? h("p.diff-note", {}, file.note) : null,
  );
  const drawOnce = () => {
    if (fold.open && file.diff && !fold.querySelector(".diff-lines")) fold.append(drawLines(file.diff));
  };
  fold.addEventListener("toggle", drawOnce);
  drawOnce();
  // Beside the summary, which is itself a button and so can hold none.
  const buttons = actions && h("div.diff-actions", {}, actions(file));
  return h("div.diff-file", { "data-path": file.path }, fold, buttons);
}

const drawnFrom = new WeakMap();

/** Files that have not changed since the last call keep their element, and so their fold and selection. */
export function drawDiff(container, { files, more }, actions = null) {
  const old = new Map([...container.children].map((element) => [drawnFrom.get(element), element]));
  let room = LINES_OPEN_AT_FIRST;
  const elements = files.map((file) => {
    const [source, size] = [JSON.stringify(file), file.diff.split("\n").length];
    const open = size <= room && file.path !== container.dataset.folded;
    if (open) room -= size;
    const element = old.get(source) ?? drawFile(file, open, actions);
    drawnFrom.set(element, source);
    return element;
  });
  if (more) elements.push(h("p.muted", {}, `And ${plural(more, "more file")}, not shown.`));
  if (!elements.length) elements.push(h("p.empty", {}, container.dataset.empty));
  if (elements.length !== container.children.length || elements.some((each, at) => each !== container.children[at])) {
    container.replaceChildren(...elements);
  }
}
