// Search across the documents. The server answers in instalments while it reads files for the first time.
import { get, ignoreRefusal } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { oneAtATime } from "../files/pacing.js";
import { nameOf, plural } from "../format.js";

const PAUSE_MS = 250;
const SHOWN_AT_FIRST = 5;

export class DocumentSearch {
  #field = byId("document-query");
  #note = byId("document-search-note");
  #results = byId("document-matches");
  #run = oneAtATime(() => this.#search());
  #turn = 0;
  #timer;
  #drawn = { query: "", groups: new Map() };

  constructor({ onOpen, onLeave, find = (query) => get("documents/search/", query) }) {
    this.find = find;
    this.onOpen = onOpen;
    this.#field.oninput = (event) => event.isComposing || this.#typed();
    this.#field.addEventListener("compositionend", () => this.#typed());
    this.#field.onkeydown = (event) => {
      if (event.isComposing) return;
      if (event.key === "Enter") this.#start().then(() => this.#results.querySelector(".match")?.click());
      if (event.key !== "ArrowDown") return;
      event.preventDefault();
      this.#query ? this.#stops()[0]?.focus() : onLeave();
    };
    this.#results.onkeydown = (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1, Escape: -Infinity }[event.key];
      if (!step) return;
      event.preventDefault();
      const at = this.#stops().indexOf(event.target) + step;
      (at < 0 ? this.#field : this.#stops()[at])?.focus();
    };
  }

  get #query() {
    return this.#field.value.trim();
  }

  focus() {
    this.#field.focus();
    this.#field.select();
  }

  /** The documents have changed. */
  repeat() {
    this.#start();
  }

  clear() {
    this.#turn++;
    clearTimeout(this.#timer);
    this.#drawn = { query: "", groups: new Map() };
    fill(this.#results);
    setText(this.#note, "");
  }

  #stops() {
    return [...this.#results.querySelectorAll("button, summary")].filter((each) => each.checkVisibility());
  }

  #typed() {
    this.#turn++;
    byId("document-tree").hidden = Boolean(this.#query);
    byId("document-search").hidden = !this.#query;
    if (!this.#query) return this.clear();
    setText(this.#note, "Searching…");
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#start(), PAUSE_MS);
  }

  #start() {
    clearTimeout(this.#timer);
    return this.#run();
  }

  async #search() {
    const [turn, q, files] = [this.#turn, this.#query, []];
    if (!q) return;
    try {
      for (let left = 1; left; ) {
        const reply = await this.find({ q, after: files.at(-1)?.path ?? "" });
        if (turn !== this.#turn) return;
        files.push(...reply.files);
        left = reply.left;
        this.#draw(q, files, reply);
      }
    } catch (error) {
      ignoreRefusal(error);
      if (turn === this.#turn) setText(this.#note, `The search did not finish. ${error.message}`);
    }
  }

  #draw(query, files, { left, unlisted, pattern }) {
    const found = files.filter((file) => file.count || file.named);
    const missed = files.filter((file) => file.unsearched);
    const places = found.reduce((sum, file) => sum + Math.max(1, file.count), 0);
    const total = found.length ? `${plural(places, "place")} in ${plural(found.length, "file")}.` : "Nothing found.";
    const beyond = unlisted ? ` ${plural(unlisted, "unlisted file")} left out.` : "";
    setText(this.#note, left ? `Searching… ${plural(left, "file")} to go.` : total + beyond);

    // What has not changed keeps its elements, and so its focus and its unfolded matches.
    const kept = query === this.#drawn.query ? this.#drawn.groups : new Map();
    const groups = new Map();
    const add = (value, draw) => groups.set(JSON.stringify(value), kept.get(JSON.stringify(value)) ?? draw());
    for (const file of found) add(file, () => this.#group(file, pattern));
    if (missed.length) add(missed, () => this.#missed(missed));
    this.#drawn = { query, groups };
    const focused = document.activeElement;
    fill(this.#results, [...groups.values()]);
    if (this.#results.contains(focused)) focused.focus({ preventScroll: true });
  }

  #group({ path, count, matches }, pattern) {
    const button = (place, ...children) => {
      const onclick = ({ currentTarget }) => {
        this.#results.querySelector("[aria-current]")?.removeAttribute("aria-current");
        currentTarget.ariaCurrent = true;
        this.onOpen(path, { place, pattern });
      };
      return h("button.match", { onclick }, children);
    };
    const buttons = matches.map(({ place, snippet: [before, match, after] }) =>
      button(place, place.label && h("span.place", {}, place.label), " ", before, h("mark", {}, match), after),
    );
    const rest = buttons.splice(SHOWN_AT_FIRST);
    const cut = count > matches.length && `Only the first ${matches.length} are listed. Type more to narrow them.`;
    return h(
      "section",
      { "aria-label": path },
      h("h3", { title: path }, nameOf(path), count > 0 && h("span.badge", {}, count.toLocaleString("en"))),
      count ? buttons : button(undefined, "The name matches."),
      rest.length > 0 && h("details", {}, h("summary", {}, "More"), rest, cut && h("p.muted", {}, cut)),
    );
  }

  #missed(files) {
    const row = ({ path, unsearched }) =>
      h("button", { onclick: () => void this.onOpen(path) }, h("span.place", {}, path), " ", unsearched);
    return h("details.missed", {}, h("summary", {}, `${plural(files.length, "file")} not fully searched`), files.map(row));
  }
}
