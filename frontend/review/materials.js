// What is read beside the question: the evidence, and the brief, documents and calls, each fetched on first use.
import { ignoreRefusal } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { submittedDocuments } from "./documents.js";
import { fetchText } from "./pages.js";

const PANELS = ["evidence", "brief", "documents", "calls"];
const tabOf = (name) => document.querySelector(`[data-show=${name}]`);

export class Materials {
  #name = "evidence";
  #shown = {}; // the submission, and which evidence of it
  #asked = new Map(); // each panel's request
  #places = new Map(); // how far each evidence of this submission was scrolled
  #documents = submittedDocuments();

  constructor() {
    addEventListener("click", ({ target }) => {
      if (target.closest("[data-show]")) this.show(target.closest("[data-show]").dataset.show);
      if (!target.closest("#exact")) return;
      byId("review").classList.toggle("shows-exact");
      this.show(this.#name);
    });
  }

  get panel() {
    return byId(this.#name);
  }

  get hasDocuments() {
    return Boolean(tabOf("documents"));
  }

  /** Takes the next page's evidence, unless it is already here. Resolves once it can be read. */
  async take(next) {
    const [evidence, { submission, shows, url }] = [byId("evidence"), next.dataset];
    if (shows === this.#shown.shows) return this.show(this.#name);
    this.#notePlace();
    if (submission !== this.#shown.submission) {
      this.#asked.clear();
      this.#places.clear();
      this.#documents.clear();
    }
    this.#shown = { submission, shows, url };
    this.#asked.delete("evidence");
    for (const name of ["evidence", "brief"]) byId(name).lang = next.lang;
    if (next !== evidence) fill(evidence, [...next.childNodes]);
    evidence.hidden = true;
    await this.show("evidence");
  }

  async show(name) {
    const returning = byId(name).hidden;
    this.#notePlace();
    this.#name = name;
    for (const each of PANELS) {
      byId(each).hidden = each !== name;
      tabOf(each)?.setAttribute("aria-pressed", each === name);
    }
    byId("exact").ariaPressed = byId("review").classList.contains("shows-exact");
    this.panel.focus();
    const url = name === "evidence" ? this.#shown.url : tabOf(name).dataset.url;
    if (name === "documents") return this.#documents.show(url);
    if (url && !this.#asked.has(name)) this.#asked.set(name, this.#load(name, url));
    if (url) await this.#asked.get(name);
    if (name === "evidence" && returning) byId(name).scrollTop = this.#places.get(this.#shown.shows) ?? 0;
  }

  focus() {
    if (this.#name !== "documents" || !this.#documents.focus()) this.panel.focus();
  }

  async search() {
    await this.show("documents");
    this.#documents.search();
  }

  #notePlace() {
    if (!byId("evidence").hidden) this.#places.set(this.#shown.shows, byId("evidence").scrollTop);
  }

  async #load(name, url) {
    const [panel, wanted] = [byId(name), name === "evidence" ? "shows" : "submission"];
    const before = this.#shown[wanted];
    fill(panel, h("p.empty", { role: "status" }, "Loading…"));
    try {
      const { text } = await fetchText(url);
      if (before !== this.#shown[wanted]) return;
      panel.innerHTML = text;
      htmx.process(panel);
      // A script that arrives as markup does not run. The score's is large, so only music loads it.
      for (const script of panel.querySelectorAll("script[src]")) await import(script.src);
    } catch (error) {
      ignoreRefusal(error);
      if (before !== this.#shown[wanted]) return;
      this.#asked.delete(name);
      const again = h("button.button.small", { onclick: () => void this.show(name) }, "Try again");
      fill(panel, h("p.empty", { role: "alert" }, error.message, " ", again));
    }
  }
}
