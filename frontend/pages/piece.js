// A submitted piece (music/piece.html), and on a grade page the grid and the findings that lead into it.
import { byId } from "../dom.js";
import { barGrid } from "../music/grid.js";
import { pieceView } from "../music/piece.js";
import { sourceView } from "../music/source.js";

/** An element of its own, so that it also starts, and falls silent, when htmx swaps it in and out. */
class Piece extends HTMLElement {
  #score;
  #source;

  connectedCallback() {
    queueMicrotask(() => this.#score || this.#build());
  }

  disconnectedCallback() {
    this.stop();
  }

  #build() {
    const { text, performance } = JSON.parse(this.querySelector("script").textContent);
    const picked = (place) => {
      this.#source.reveal(place);
      this.dispatchEvent(new CustomEvent("pick", { detail: place }));
    };
    this.#score = pieceView(this.querySelector(".piece"), { onPick: picked });
    this.#source = sourceView(this.querySelector(".piece-source"), text, {
      onPick: (place) => {
        this.#score.reveal(place);
        picked(place);
      },
    });
    this.#score.show(text, performance);
  }

  togglePlay() {
    this.#score.togglePlay();
  }

  stop() {
    this.#score?.stop();
  }

  reveal(place) {
    this.#score.reveal(place);
    this.#source.reveal(place);
  }
}

function linkFindings(section, voices) {
  const piece = section.querySelector("abc-piece");
  const grid = barGrid(section.querySelector(".bar-grid"), { onPick: (bar) => piece.reveal(bar) });
  grid.show(voices);

  /** The first bar to be played that is written round this place. */
  function barAt({ line, column }) {
    const holds = (bar) => (line - bar.line || column - bar.column) >= 0 && (line - bar.end_line || column - bar.end_column) < 0;
    const voice = voices.find(({ bars }) => bars.some(holds));
    return voice ? { voice: voice.id, bar: voice.bars.findIndex(holds) + 1 } : {};
  }

  piece.addEventListener("pick", ({ detail }) => grid.reveal(barAt(detail)));
  // The link itself scrolls to the piece, so that Back returns to the finding.
  for (const link of document.querySelectorAll(`a[href="#${section.id}"]`)) {
    link.onclick = () => {
      const place = { line: Number(link.dataset.line), column: Number(link.dataset.column) };
      const named = link.dataset.bar ? { voice: link.dataset.voice || voices[0]?.id, bar: Number(link.dataset.bar) } : null;
      const bar = voices.find(({ id }) => id === named?.voice)?.bars[named.bar - 1];
      if (bar || place.line) piece.reveal(bar ?? place);
      grid.reveal(named ?? barAt(place));
    };
  }
}

customElements.define("abc-piece", Piece);
if (byId("graded-piece")) linkFindings(byId("graded-piece"), JSON.parse(byId("graded-bars").textContent));
