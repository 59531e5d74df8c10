// Quoting: whatever is selected, or sentences picked with the arrow keys.
import { byId, toast } from "../dom.js";

const BLOCKS = "p, li, tr, pre, h1, h2, h3, h4, h5, h6, summary, div";
const segmenter = new Intl.Segmenter(undefined, { granularity: "sentence" });

/** A range for each visible sentence. One may run across bold text or a table's cells, but not across blocks. */
function sentencesIn(panel) {
  const walker = document.createTreeWalker(panel, NodeFilter.SHOW_TEXT);
  const runs = [];
  while (walker.nextNode()) {
    const [node, parent] = [walker.currentNode, walker.currentNode.parentElement];
    if (!parent.closest("[data-quotable], .rendered, .exact, .piece-source, .document-scroller")) continue;
    if (!parent.checkVisibility()) continue;
    const block = parent.closest(BLOCKS);
    if (runs.at(-1)?.block !== block) runs.push({ block, nodes: [] });
    runs.at(-1).nodes.push(node);
  }
  return runs.flatMap(({ block, nodes }) => {
    const text = nodes.map((node) => node.data).join("");
    const pieces = block.matches("tr") ? [{ segment: text, index: 0 }] : [...segmenter.segment(text)];
    let [at, before] = [0, 0];
    const place = (offset) => {
      while (offset > before + nodes[at].length) before += nodes[at++].length;
      return [nodes[at], offset - before];
    };
    return pieces
      .filter(({ segment }) => segment.trim())
      .map(({ segment, index }) => {
        const [startContainer, startOffset] = place(index + segment.search(/\S/));
        const [endContainer, endOffset] = place(index + segment.trimEnd().length);
        return { startContainer, startOffset, endContainer, endOffset };
      });
  });
}

function boxOf({ startContainer, startOffset, endContainer, endOffset }) {
  const range = new Range();
  range.setStart(startContainer, startOffset);
  range.setEnd(endContainer, endOffset);
  return range.getBoundingClientRect();
}

export class Picker {
  #sentences = null;
  #from = 0;
  #to = 0;

  constructor(panel, onQuote) {
    this.panel = panel;
    this.onQuote = onQuote;
    addEventListener("mousedown", ({ target }) => target.closest("[data-key=q]") || this.stop());
  }

  get #scroller() {
    return this.panel().querySelector(".document-scroller, .piece-source") ?? this.panel();
  }

  quote() {
    const selection = getSelection();
    const passage = this.panel().contains(selection.anchorNode) && selection.toString().trim();
    if (!passage) return this.#start();
    this.onQuote(passage);
    this.stop();
    selection.removeAllRanges();
  }

  stop() {
    if (this.#sentences) getSelection().removeAllRanges();
    this.#sentences = null;
    byId("picking").hidden = true;
  }

  /** While picking, no other key acts: a vote would leave the passage behind. */
  takes({ key, shiftKey, repeat }) {
    if (!this.#sentences) return false;
    const step = { ArrowDown: 1, ArrowRight: 1, ArrowUp: -1, ArrowLeft: -1, PageDown: 10, PageUp: -10, End: Infinity, Home: -Infinity }[key];
    if (step) this.#move(this.#to + step, shiftKey);
    else if (["Enter", "q", "Q"].includes(key) && !repeat) this.quote();
    else if (key === "Escape" || key === "Tab") this.stop();
    return key !== "Tab" && !/^F\d/.test(key);
  }

  #start() {
    const sentences = sentencesIn(this.panel());
    if (!sentences.length) return toast("There is no text here to quote.");
    this.#sentences = sentences;
    byId("picking").hidden = false;
    this.panel().focus();
    const { top } = this.#scroller.getBoundingClientRect();
    this.#move(sentences.findIndex((sentence) => boxOf(sentence).top >= top));
  }

  #move(to, extend) {
    this.#to = Math.max(0, Math.min(to, this.#sentences.length - 1));
    if (!extend) this.#from = this.#to;
    const [first, last] = [Math.min, Math.max].map((end) => this.#sentences[end(this.#from, this.#to)]);
    getSelection().setBaseAndExtent(first.startContainer, first.startOffset, last.endContainer, last.endOffset);
    const [box, view] = [boxOf(this.#sentences[this.#to]), this.#scroller.getBoundingClientRect()];
    if (box.top < view.top || box.bottom > view.bottom) this.#scroller.scrollBy(0, box.top - view.top - view.height / 3);
  }
}
