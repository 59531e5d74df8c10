// A PDF's pages. Each is drawn when it comes near, under invisible text that can be selected.
import { fill, h } from "../dom.js";
import { oneAtATime } from "../files/pacing.js";
import { loader, pager, scroller, zoomer } from "./controls.js";
import { centre, highlight, matchesIn } from "./marks.js";

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
ruler.font = "100px sans-serif";

/** Boxes are fractions of the page, and `shape` is its height over its width. */
function textLayer(runs, shape) {
  const spans = runs.map(([text, left, width, top, height], at) => {
    const stretch = width / ((ruler.measureText(text).width / 100) * height * shape || 1);
    const style = `left: ${left * 100}%; top: ${top * 100}%; font-size: ${height * shape * 100}cqw; scale: ${stretch} 1`;
    const endsLine = !runs[at + 1] || runs[at + 1][3] > top + height || runs[at + 1][1] < left;
    return h("span", { style }, text, endsLine && "\n");
  });
  return h("div.text-layer", {}, spans);
}

export function pagesView({ label, sizes }, { part, place, pattern, tools }) {
  const box = scroller(label, place);
  const labels = sizes.map((_, at) => `${at + 1} of ${sizes.length}`);
  const sheets = sizes.map(([width, height], at) =>
    h("div.document-page", { style: `aspect-ratio: ${width} / ${height}`, role: "group", "aria-label": `Page ${at + 1}` }),
  );
  const go = (at) => {
    box.scrollTop = sheets[at].offsetTop - 4;
    pages.show(labels, at);
  };
  const pages = pager("Page", go);
  const near = new Set();
  let sought = place.page;

  // One page at a time, so that pages which are scrolled past are never asked for.
  const drawNear = oneAtATime(async () => {
    const wanted = () => [sought, ...near].find((at) => near.has(at) && !sheets[at].hasChildNodes());
    for (let at; box.isConnected && (at = wanted()) !== undefined; ) {
      await loader(sheets[at], part)(`page-${at}`, (page) => draw(at, page));
    }
  });
  function draw(at, { image, runs }) {
    const [width, height] = sizes[at];
    fill(sheets[at], h("img", { src: image, alt: "" }), textLayer(runs, height / width));
    const matches = matchesIn(sheets[at], pattern);
    highlight(matches, true);
    if (at !== sought) return;
    if (matches.length) centre(box, matches[0]);
    sought = undefined;
  }
  const observer = new IntersectionObserver(
    (changes) => {
      for (const { target, isIntersecting } of changes) {
        const at = sheets.indexOf(target);
        if (isIntersecting) near.add(at);
        else if (near.delete(at)) fill(target);
      }
      drawNear();
    },
    { root: box, rootMargin: "200% 0px" },
  );

  fill(box, sheets);
  box.classList.add("document-pages");
  box.addEventListener("scroll", () => {
    const at = sheets.findLastIndex((sheet) => sheet.offsetTop <= box.scrollTop + box.clientHeight / 2);
    pages.show(labels, Math.max(0, at));
  });
  pages.show(labels, 0);
  tools.append(pages, zoomer(box));
  queueMicrotask(() => {
    if (sheets[sought]) go(sought);
    else box.scrollTo(...(place.scroll ?? [0, 0]));
    for (const sheet of sheets) observer.observe(sheet);
  });
  return { element: box, place: () => ({ scroll: box.position }) };
}
