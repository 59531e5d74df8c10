// One document's preview. It knows nothing of episodes: `source` has open(path, again), part(path, key, name)
// and downloadUrl(path). Each kind of view takes its outline and a context, and returns {element, place()}.
import { fill, h } from "../dom.js";
import { nameOf } from "../format.js";
import { highlight } from "./marks.js";
import { pagesView } from "./pages.js";
import { htmlView, imageView, linesView } from "./plain.js";
import { sheetsView } from "./sheets.js";

const VIEWS = { sheets: sheetsView, html: htmlView, lines: linesView, pages: pagesView, image: imageView };
const LASTING = ["no_preview", "too_large", "not_a_file"];

/** A long name loses its middle, since names tend to differ at the end: "…_v2.xlsx". */
function shortened(name) {
  const characters = [...name];
  const tail = characters.splice(-8).join("");
  return h("span.shortened", {}, h("span", {}, characters.join("")), h("span", {}, tail));
}

export class Viewer {
  path = null;
  interrupted = false; // the last attempt failed for a reason that may pass
  #places = new Map(); // where each document was left
  #view = null;
  #turn = 0;

  constructor(element, source) {
    this.element = element;
    this.source = source;
    this.clear();
  }

  clear() {
    this.#leave();
    this.path = null;
    fill(this.element, h("p.empty", {}, "Choose a document, or search in all of them."));
  }

  focus() {
    const scroller = this.element.querySelector(".document-scroller");
    scroller?.focus();
    return Boolean(scroller);
  }

  /** `place` and `pattern` come from a search. With `again`, what is shown stays until its successor is here. */
  async open(path, { place, pattern, again } = {}) {
    if (!again || path !== this.path) {
      this.#leave();
      this.path = path;
      this.#frame([], h("p.empty.late", { role: "status" }, "Reading…"));
    }
    const turn = ++this.#turn;
    this.interrupted = false;
    try {
      const preview = await this.source.open(path, again);
      if (turn !== this.#turn) return;
      this.#leave();
      this.#show(preview, place ?? this.#places.get(path) ?? { view: 0 }, pattern);
    } catch (error) {
      if (!error.code) throw error;
      if (turn !== this.#turn) return;
      this.#leave();
      this.interrupted = !["missing", ...LASTING].includes(error.code);
      const remedy = LASTING.includes(error.code) && " Download it, or read it in the terminal.";
      this.#frame([], h("p.empty", { role: "alert" }, error.message, remedy));
    }
  }

  #leave() {
    this.#turn++;
    if (this.#view) this.#places.set(this.path, this.#view.place());
    this.#view = null;
    highlight([]);
  }

  #show(preview, wanted, pattern) {
    const { path } = this;
    const { views, notes } = preview.outline;
    const place = views[wanted.view] ? wanted : { view: 0 };
    const tools = h("span.document-tools");
    const part = (name) => this.source.part(path, preview.key, name);
    const outline = views[place.view];
    const view = outline && VIEWS[outline.kind](outline, { part, place, pattern, tools });
    this.#view = view && { place: () => ({ ...view.place(), view: place.view }) };

    const choice = ({ label }, at) => {
      const onclick = () => {
        this.#leave();
        this.#show(preview, { view: at }, pattern);
        this.element.querySelector(".switch [aria-pressed=true]").focus();
      };
      return h("button", { "aria-pressed": String(at === place.view), onclick }, label);
    };
    const choices = views.length > 1 && h("span.switch", { role: "group", "aria-label": "View" }, views.map(choice));
    this.#frame([choices, tools], [...notes.map((note) => h("p.notice.small", {}, note)), view?.element]);
  }

  #frame(tools, body) {
    const hadFocus = this.element.contains(document.activeElement);
    const title = h("h2", { title: this.path }, shortened(nameOf(this.path)));
    const download = h("a.button.quiet.small", { href: this.source.downloadUrl(this.path), download: true }, "Download");
    fill(this.element, h("div.pane-bar", {}, title, tools, download), body);
    if (hadFocus) this.focus();
  }
}
