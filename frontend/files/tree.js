// The file tree. A folder is listed when it is opened, and again on each refresh while it is in view.
import { get, ignoreRefusal, reporting } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { folderOf } from "../format.js";
import { recall, remember } from "../memory.js";

const LETTERS = { added: "A", modified: "M" };

export class Tree {
  #element = byId("tree");
  #listings = new Map();
  #expanded = new Set(recall("expanded"));
  #changes = new Map();
  #cursor = null; // the entry that has the keyboard
  #openPath = null;
  #shown = false;
  #drawn = "";

  constructor({ onOpen }) {
    this.onOpen = onOpen;
    this.#element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** Where a new or uploaded file goes. */
  get folder() {
    return this.#cursor ? folderFor(this.#cursor) : "";
  }

  setShown(shown) {
    this.#shown = shown;
    this.#draw();
  }

  markOpen(path) {
    this.#openPath = path;
    this.#draw();
  }

  markChanges(files) {
    this.#changes = new Map(files.map((file) => [file.path, file.status]));
    for (const { path } of files) {
      for (let folder = folderOf(path); folder; folder = folderOf(folder)) this.#changes.set(folder, "within");
    }
    this.#draw();
  }

  expandTo(path) {
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) this.#expanded.add(folder);
  }

  /** Opens the folders above a file, and scrolls to it. */
  async show(path) {
    this.expandTo(path);
    const row = () => this.#items().find((item) => item.dataset.path === path);
    if (!row()) await this.refresh();
    row()?.scrollIntoView({ block: "nearest" });
  }

  async refresh(folder = "") {
    try {
      this.#listings.set(folder, await get("files/", { path: folder }));
    } catch (error) {
      ignoreRefusal(error);
      if (["unreachable", "not_active"].includes(error.code) && this.#listings.has(folder)) return;
      this.#listings.set(folder, { entries: [], error: error.message });
    }
    this.#draw();
    for (const { kind, path } of this.#listings.get(folder).entries) {
      if (kind === "folder" && this.#expanded.has(path)) await this.refresh(path);
    }
  }

  #rows(folder = "", level = 1) {
    const listing = this.#listings.get(folder);
    if (!listing) return [{ level, note: "Loading…" }];
    const rows = listing.entries.flatMap((entry) => {
      const expanded = entry.kind === "folder" ? this.#expanded.has(entry.path) : null;
      const row = { entry, level, expanded, change: this.#changes.get(entry.path) };
      return expanded ? [row, ...this.#rows(entry.path, level + 1)] : [row];
    });
    if (listing.more) rows.push({ level, note: `${listing.more.toLocaleString("en")} more; use Go to file` });
    return rows.length ? rows : [{ level, note: listing.error ?? "Empty" }];
  }

  #draw() {
    const rows = this.#shown ? this.#rows() : [];
    const drawn = JSON.stringify([rows, this.#openPath]);
    if (drawn === this.#drawn) return;
    this.#drawn = drawn;
    const hadFocus = this.#element.contains(document.activeElement);
    fill(
      this.#element,
      rows.map((row) => this.#drawRow(row)),
    );
    const items = this.#items();
    const stop = items.find((item) => item.dataset.path === this.#cursor?.path) ?? items[0];
    if (stop) stop.tabIndex = 0;
    if (hadFocus) stop?.focus({ preventScroll: true });
  }

  #drawRow({ entry, level, expanded, change, note }) {
    const style = `--level: ${level}`;
    if (note) return h("div.tree-note", { style, role: "treeitem", "aria-disabled": "true", "aria-level": level }, note);
    const meaning = change && (LETTERS[change] ? change : "has changes");
    const attributes = {
      style,
      role: "treeitem",
      tabindex: -1,
      title: entry.path + (entry.link ? " (link)" : ""),
      "aria-label": entry.name,
      "aria-description": meaning,
      "aria-level": level,
      "aria-expanded": expanded === null ? null : String(expanded),
      "aria-selected": String(entry.path === this.#openPath),
      "data-path": entry.path,
      "data-folder": folderFor(entry),
      "data-change": change,
      onclick: reporting(() => this.#activate(entry)),
      onfocus: ({ target }) => {
        this.#cursor = entry;
        for (const item of this.#element.querySelectorAll("[tabindex='0']")) item.tabIndex = -1;
        target.tabIndex = 0;
      },
    };
    const mark = change && h("span.mark", { title: meaning, "data-letter": LETTERS[change] ?? "•" });
    return h("div.tree-row", attributes, h("span.grow.truncate", {}, entry.name, entry.link && " ↗"), mark);
  }

  #items() {
    return [...this.#element.querySelectorAll(".tree-row")];
  }

  async #activate({ kind, path }) {
    if (kind !== "folder") return this.onOpen(path);
    if (!this.#expanded.delete(path)) this.#expanded.add(path);
    remember("expanded", [...this.#expanded]);
    this.#draw();
    if (this.#expanded.has(path)) await this.refresh(path);
  }

  #onKey(event) {
    const [items, item] = [this.#items(), event.target];
    const at = items.indexOf(item);
    if (at < 0) return;
    const parent = () => items.find((other) => other.dataset.path === folderOf(item.dataset.path));
    const moves = {
      ArrowDown: () => items[at + 1]?.focus(),
      ArrowUp: () => items[at - 1]?.focus(),
      ArrowRight: () => (item.ariaExpanded === "false" ? item.click() : items[at + 1]?.focus()),
      ArrowLeft: () => (item.ariaExpanded === "true" ? item.click() : parent()?.focus()),
      Home: () => items[0].focus(),
      End: () => items.at(-1).focus(),
      Enter: () => item.click(),
      " ": () => item.click(),
    };
    if (!moves[event.key]) return;
    event.preventDefault();
    moves[event.key]();
  }
}

const folderFor = ({ kind, path }) => (kind === "folder" ? path : folderOf(path));
