// What several kinds of view share.
import { fill, h } from "../dom.js";

/** The part of a view that scrolls. Its position is noted as it goes, since a hidden element has none. */
export function scroller(label, place) {
  const element = h("div.document-scroller", { tabindex: 0, role: "group", "aria-label": label });
  element.position = place.scroll;
  element.onscroll = () => void (element.position = [element.scrollLeft, element.scrollTop]);
  return element;
}

/** Returns load(name, draw). Only the latest load draws, and a failure is shown in `box` with a way to retry. */
export function loader(box, part) {
  let turn = 0;
  return async function load(name, draw) {
    const mine = ++turn;
    try {
      const loaded = await (name && part(name));
      if (mine === turn && box.isConnected) draw(loaded);
    } catch (error) {
      if (!error.code) throw error;
      const retry = h("button.button.small", { onclick: () => load(name, draw) }, "Try again");
      if (mine === turn) fill(box, h("p.empty", { role: "alert" }, error.message, " ", retry));
    }
  };
}

/** Previous, next and a list of pages. Returns the element, with show(labels, at). */
export function pager(noun, go) {
  const select = h("select", { "aria-label": noun, onchange: () => go(select.selectedIndex) });
  const step = (by, label, text) => {
    const onclick = () => void (select.options[select.selectedIndex + by] && go(select.selectedIndex + by));
    return h("button.button.quiet.small", { "aria-label": `${label} ${noun.toLowerCase()}`, onclick }, text);
  };
  const element = h("span.document-pager", { hidden: true }, step(-1, "Previous", "‹"), select, step(1, "Next", "›"));
  let drawn;
  element.show = (labels, at) => {
    if (labels !== drawn) fill(select, (drawn = labels).map((label) => h("option", {}, label)));
    select.selectedIndex = at;
    element.hidden = labels.length < 2;
  };
  return element;
}

export function rangeLabels(pages) {
  const number = (value) => value.toLocaleString("en");
  return pages.map(([first, last]) => `${number(first)}–${number(last)} of ${number(pages.at(-1)[1])}`);
}

const ZOOMS = [50, 75, 100, 150, 200, 300, 400];

/** Sets --zoom on the scroller, as a share of its width. */
export function zoomer(box) {
  const onchange = ({ target }) => {
    const share = box.scrollTop / box.scrollHeight;
    box.style.setProperty("--zoom", target.value / 100);
    box.scrollTop = share * box.scrollHeight;
  };
  const option = (zoom) => h("option", { value: zoom, selected: zoom === 100 }, zoom === 100 ? "Fit" : `${zoom}%`);
  return h("select", { "aria-label": "Zoom", onchange }, ZOOMS.map(option));
}
