// The views of sanitised HTML, of numbered lines and of pictures.
import { fill, h } from "../dom.js";
import { loader, pager, rangeLabels, scroller, zoomer } from "./controls.js";
import { centre, highlight, matchesIn } from "./marks.js";

function arrive(box, target, pattern, scroll) {
  highlight(matchesIn(box, pattern));
  target?.classList.add("found");
  if (target) centre(box, matchesIn(target, pattern)[0] ?? target);
  else box.scrollTo(...(scroll ?? [0, 0]));
}

export function htmlView(outline, { part, place, pattern }) {
  const box = scroller(outline.label, place);
  loader(box, part)(outline.part, ({ html }) => {
    const article = h("article.document-html");
    article.innerHTML = html; // sanitised by apps/previews/formats/markup.py
    fill(box, article);
    arrive(box, article.querySelector(`[data-passage="${Number(place.passage)}"]`), pattern, place.scroll);
  });
  box.addEventListener("click", (event) => {
    const address = event.target.closest("a")?.getAttribute("href");
    if (!address?.startsWith("#")) return;
    event.preventDefault();
    const target = document.getElementById(`document:${address.slice(1)}`);
    if (target) centre(box, target);
  });
  return { element: box, place: () => ({ scroll: box.position }) };
}

export function linesView(outline, { part, place, pattern, tools }) {
  const box = scroller(outline.label, place);
  const [load, labels, pages] = [loader(box, part), rangeLabels(outline.pages), pager("Lines", go)];
  let page;

  function go(wanted, { line, scroll } = {}) {
    page = Math.min(wanted, labels.length - 1);
    pages.show(labels, page);
    load(`lines-${page}`, ({ lines }) => {
      const rows = lines.map(([number, text]) => h("div", { "data-line": number }, `${text}\n`));
      fill(box, h("div.document-lines", {}, rows));
      arrive(box, box.querySelector(`[data-line="${Number(line)}"]`), pattern, scroll);
    });
  }
  tools.append(pages);
  go(place.page ?? 0, place);
  return { element: box, place: () => ({ page, scroll: box.position }) };
}

export function imageView(outline, { place, tools }) {
  const box = scroller(outline.label, place);
  const broken = ({ target }) => target.replaceWith(h("p.empty", {}, "This picture is damaged."));
  const picture = (src) => h("img.document-picture", { src, alt: outline.label, title: outline.size, onerror: broken });
  fill(box, outline.sources.map(picture));
  tools.append(zoomer(box));
  return { element: box, place: () => ({}) };
}
