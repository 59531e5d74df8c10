// The engraved score in its scrolling pane: what is picked, what is sounding, and the cursor.
import { h, setText } from "../dom.js";
import { engrave } from "./engraving.js";
import { lastWhere } from "./places.js";

const REACH = 40; // pixels between a click and the note that it means
const QUICK = 60; // milliseconds of drawing that typing does not notice
const SIDES = [["left", "width", 1], ["right", "width", -1], ["top", "height", 1], ["bottom", "height", -1]];
const UNDRAWABLE = "This tune could not be engraved. It can still be played, and its grade is not affected.";

export function sheetView({ onPick }) {
  const paper = h("div.piece-paper");
  const cursor = h("div.piece-cursor", { hidden: true });
  const band = h("div.piece-band", { hidden: true });
  const message = h("p.empty", { role: "status" });
  const page = h("div.piece-page", { onclick: pick }, band, paper, cursor);
  const element = h("div.piece-sheet", { tabindex: 0, role: "group", "aria-label": "Score" }, message, page);
  const marked = { picked: [], sounding: [] };
  let piece, waiting, selection, moment, followed;
  let [glyphs, drawnWidth, cost] = [[], 0, 0];

  function draw() {
    waiting = null;
    drawnWidth = element.clientWidth;
    if (!piece || !drawnWidth) return;
    const [began, top] = [performance.now(), element.scrollTop];
    let problem = piece.text.trim() ? piece.performance.refusal : "The score appears here as you write.";
    [glyphs, page.hidden] = [[], false];
    page.style.minHeight = `${page.offsetHeight}px`;
    try {
      if (!problem) glyphs = engrave(paper, piece.text, piece.performance, drawnWidth);
    } catch (error) {
      console.warn(error);
      problem = UNDRAWABLE;
    }
    if (problem) paper.replaceChildren();
    setText(message, problem);
    [message.hidden, page.hidden] = [!problem, Boolean(problem)];
    page.style.minHeight = "";
    element.scrollTop = top;
    cost = performance.now() - began;
    if (selection) select(selection.span, selection.unseen);
    if (moment) follow(...moment, false);
  }

  /** A long piece takes a while to draw, so it waits for a pause in the typing. */
  function drawSoon() {
    clearTimeout(waiting);
    if (cost < QUICK) draw();
    else waiting = setTimeout(draw, Math.min(cost * 1.5, 1500));
  }

  function mark(name, chosen) {
    for (const glyph of marked[name]) glyph.element.classList.remove(name);
    for (const glyph of chosen) glyph.element.classList.add(name);
    marked[name] = chosen;
  }

  function markPicked(chosen) {
    mark("picked", chosen);
    band.hidden = !chosen.length;
    const origin = page.getBoundingClientRect();
    const boxes = chosen.filter(({ system }) => system === chosen[0].system).map((glyph) => glyph.element.getBoundingClientRect());
    // In percent, as the drawing stretches with the pane.
    for (const [side, size, sign] of SIDES) {
      const gap = boxes.reduce((least, box) => Math.min(least, sign * (box[side] - origin[side])), Infinity);
      band.style[side] = `${(100 * gap) / origin[size]}%`;
    }
  }

  /** Scrolls this pane alone, to the whole system if it fits and otherwise to the note. */
  function bringIn({ system, element: note }) {
    const pane = element.getBoundingClientRect();
    const whole = system.getBoundingClientRect();
    const box = whole.height < pane.height ? whole : note.getBoundingClientRect();
    if (box.top >= pane.top && box.bottom <= pane.bottom) return;
    element.scrollTop += box.top - pane.top - Math.min((pane.height - box.height) / 2, box === whole ? 12 : 80);
  }

  function pick({ clientX: x, clientY: y, target }) {
    const distance = (drawn) => {
      const { left, right, top, bottom } = drawn.getBoundingClientRect();
      return Math.hypot(Math.max(left - x, 0, x - right), Math.max(top - y, 0, y - bottom));
    };
    const near = new Set([...new Set(glyphs.map(({ system }) => system))].filter((system) => distance(system) < REACH));
    const reached = glyphs
      .filter(({ system }) => near.has(system))
      .map((glyph) => ({ glyph, away: glyph.element.contains(target) ? -1 : distance(glyph.element) }))
      .sort((one, other) => one.away - other.away)[0];
    if (!(reached?.away < REACH)) return;
    selection = { span: reached.glyph };
    markPicked([reached.glyph]);
    onPick(reached.glyph);
  }

  const within = ({ at, end }) =>
    glyphs.slice(lastWhere(glyphs, (glyph) => glyph.end <= at) + 1, lastWhere(glyphs, (glyph) => glyph.at < end) + 1);

  /** A span with a `line` is a caret, which stands for the nearest note of that line. */
  function select(span, scroll = true) {
    const caret = () => [within({ at: span.at, end: span.line.end })[0] ?? within(span.line).at(-1)].filter(Boolean);
    const chosen = span.line ? caret() : within(span);
    selection = { span, unseen: scroll && (Boolean(waiting) || !drawnWidth) };
    markPicked(chosen);
    if (scroll && chosen.length && !waiting) bringIn(chosen[0]);
  }

  /** `sounding` are the places of the notes that sound, and `latest` is the span that began last. */
  function follow(sounding, latest, scroll) {
    moment = [sounding, latest];
    if (waiting) return;
    mark("sounding", sounding.flatMap((at) => within({ at, end: at + 1 }).slice(0, 1)));
    const [glyph] = latest ? within(latest) : [];
    cursor.hidden = !latest || (cursor.hidden && !glyph);
    if (!latest) followed = null;
    if (!glyph) return;
    const head = glyph.element.querySelector(".abcjs-notehead") ?? glyph.element;
    const [origin, system, note] = [page, glyph.system, head].map((each) => each.getBoundingClientRect());
    cursor.style.translate = `${note.left - origin.left - 3}px ${system.top - origin.top}px`;
    cursor.style.height = `${system.height}px`;
    // Only on a new system, so that a listener can look elsewhere meanwhile.
    if (scroll && followed !== glyph.system) bringIn({ ...glyph, element: glyphs.find((each) => each.system === glyph.system).element });
    followed = glyph.system;
  }

  new ResizeObserver(() => {
    if (!element.clientWidth || Math.abs(element.clientWidth - drawnWidth) < 24) return;
    clearTimeout(waiting);
    waiting = setTimeout(draw, drawnWidth ? 150 : 0);
  }).observe(element);

  return {
    element,
    select,
    follow,
    show(shown) {
      piece = shown;
      drawSoon();
    },
  };
}
