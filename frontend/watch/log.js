// A list of the episode's events, newest first. An entry that is unchanged keeps its element, and so its fold.
import { get, ignoreRefusal } from "../api.js";
import { fill, h } from "../dom.js";
import { clock } from "../format.js";

function drawEntry({ clock: seconds, words, detail }) {
  const body = detail ? h("details", {}, h("summary", {}, words), h("pre", {}, detail)) : h("span", {}, words);
  return h("li", {}, h("span.muted.number", {}, clock(seconds)), body);
}

/** Returns a function that brings the list up to date. */
export function eventLog(panel, route, emptyWords) {
  const [list, empty] = [h("ol.timeline"), h("p.empty", { hidden: true }, emptyWords)];
  const turn = (label, step) => h("button.button.small", { onclick: () => void refresh(page + step).catch(ignoreRefusal) }, label);
  const [newer, older] = [turn("Newer", -1), turn("Older", 1)];
  const pager = h("nav.row", { "aria-label": "Pages", hidden: true }, newer, older);
  let page = 1;
  let drawn = new Map();
  fill(panel, list, pager, empty);

  async function refresh(wanted = page) {
    page = wanted;
    const found = await get(route, { page });
    if (wanted !== page) return;
    page = found.page;
    drawn = new Map(found.entries.map((entry) => [entry.key, drawn.get(entry.key) ?? drawEntry(entry)]));
    const kept = new Set(drawn.values());
    for (const element of [...list.children]) if (!kept.has(element)) element.remove();
    [...kept].forEach((element, at) => element.isConnected || list.insertBefore(element, list.children[at] ?? null));
    [empty.hidden, pager.hidden] = [kept.size > 0, found.pages === 1];
    [newer.disabled, older.disabled] = [page === 1, page === found.pages];
  }
  return refresh;
}
