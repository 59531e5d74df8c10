// The workspace as a tree, with every folder open until it is closed.
import { fill, h } from "../dom.js";
import { bytes, folderOf, nameOf } from "../format.js";
import { recall, remember } from "../memory.js";

const collator = new Intl.Collator(["en", "zh"], { numeric: true });
const inOrder = (a, b) => (b.kind === "folder") - (a.kind === "folder") || collator.compare(a.path, b.path);

export class DocumentList {
  #listing = null;
  #closed = new Set(recall("closed-folders"));
  #cursor = null; // the path that has the keyboard
  #openPath = null;

  constructor(element, onOpen) {
    this.element = element;
    this.onOpen = onOpen;
    element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  /** Where an uploaded file goes. */
  get folder() {
    return this.#item(this.#cursor)?.dataset.folder ?? "";
  }

  stampOf(path) {
    return this.#listing?.entries.find((entry) => entry.path === path)?.stamp;
  }

  /** Returns whether anything has changed. */
  take(listing) {
    if (JSON.stringify(listing) === JSON.stringify(this.#listing)) return false;
    this.#listing = listing;
    this.#draw();
    return true;
  }

  fail(message) {
    this.take({ entries: this.#listing?.entries ?? [], error: message });
  }

  clear() {
    this.#listing = null;
    fill(this.element);
  }

  markOpen(path) {
    this.#openPath = path;
    for (const item of this.#items()) item.ariaSelected = item.dataset.path === path;
  }

  expandTo(path) {
    for (let folder = folderOf(path); folder; folder = folderOf(folder)) this.#closed.delete(folder);
  }

  focus() {
    const stop = this.element.querySelector("[tabindex='0']");
    stop?.focus();
    return stop === document.activeElement;
  }

  #items() {
    return [...this.element.querySelectorAll("[role=treeitem]:not([aria-disabled])")];
  }

  #item(path) {
    return this.#items().find((item) => item.dataset.path === path);
  }

  #draw() {
    const { entries, more, error } = this.#listing;
    const within = Map.groupBy(entries.toSorted(inOrder), (entry) => folderOf(entry.path));
    const rows = (folder, level) =>
      (within.get(folder) ?? []).flatMap((entry) => [
        this.#row(entry, level),
        ...(this.#closed.has(entry.path) ? [] : rows(entry.path, level + 1)),
      ]);
    const note = (text) => h("p.muted.small", { role: "treeitem", "aria-disabled": "true" }, text);
    const hadFocus = this.element.contains(document.activeElement);
    fill(
      this.element,
      error && note(error),
      rows("", 1),
      !error && !entries.length && note("The workspace is empty. Drop files here to upload them."),
      more > 0 && note(`${more.toLocaleString("en")} more are not listed. Use the terminal for them.`),
    );
    const stop = this.#item(this.#cursor) ?? this.#item(this.#openPath) ?? this.#items()[0];
    if (stop) stop.tabIndex = 0;
    if (hadFocus) stop?.focus({ preventScroll: true });
  }

  #row({ path, kind, size }, level) {
    const isFolder = kind === "folder";
    const attributes = {
      style: `--level: ${level}`,
      role: "treeitem",
      tabindex: -1,
      title: isFolder ? path : `${path} (${bytes(size)})`,
      "aria-label": nameOf(path),
      "aria-level": level,
      "aria-expanded": isFolder ? String(!this.#closed.has(path)) : null,
      "aria-selected": String(path === this.#openPath),
      "data-path": path,
      "data-folder": isFolder ? path : folderOf(path),
      onclick: () => void (isFolder ? this.#toggle(path) : this.onOpen(path)),
      onfocus: ({ target }) => {
        this.#cursor = path;
        for (const item of this.element.querySelectorAll("[tabindex='0']")) item.tabIndex = -1;
        target.tabIndex = 0;
      },
    };
    return h("div", attributes, nameOf(path));
  }

  #toggle(path) {
    if (!this.#closed.delete(path)) this.#closed.add(path);
    remember("closed-folders", [...this.#closed]);
    this.#draw();
  }

  #onKey(event) {
    const [items, item] = [this.#items(), event.target];
    const at = items.indexOf(item);
    const move = {
      ArrowDown: () => items[at + 1]?.focus(),
      ArrowUp: () => items[at - 1]?.focus(),
      ArrowRight: () => (item.ariaExpanded === "false" ? item.click() : items[at + 1]?.focus()),
      ArrowLeft: () => (item.ariaExpanded === "true" ? item.click() : this.#item(folderOf(item.dataset.path))?.focus()),
      Home: () => items[0].focus(),
      End: () => items.at(-1).focus(),
      Enter: () => item.click(),
      " ": () => item.click(),
    }[event.key];
    if (!move || at < 0) return;
    event.preventDefault();
    move();
  }
}
