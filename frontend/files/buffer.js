// One open file: its text in the editor, and how that stands to the file in the sandbox.
import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import { get, postJson, Refused } from "../api.js";
import { changeBetween, createState, loadLanguage } from "./codemirror.js";
import { dropDraft, keepDraft } from "./drafts.js";

const ABSENT = { text: "", digest: null, crlf: false };
/** The route of a sandbox's files. Text that is kept elsewhere has a route that answers alike. */
export const FILES = "file/";

export const digestOf = async (path, route) => (await get(`${route}digests/`, { path })).digests[path];

export async function read(path, route = FILES) {
  try {
    const file = await get(route, { path });
    // A file that cannot be edited comes without a digest, and would seem to change at every check.
    file.digest ??= await digestOf(path, route);
    return file;
  } catch (error) {
    if (error.code === "missing") return { path, ...ABSENT };
    throw error;
  }
}

/** For a file that may well not exist yet, so that the timeline shows no failed attempt to view it. */
export async function readIfThere(path, route = FILES) {
  return (await digestOf(path, route)) ? read(path, route) : { path, ...ABSENT };
}

export class Buffer {
  dirty = false;
  /** The sandbox's version, while it differs from the one that this text was based on. */
  conflict = null;
  #saved;
  #scrolled;

  /** `onChange` is called when anything but the text itself should be drawn again. */
  constructor(file, { onChange, onCursor, route = FILES }) {
    this.path = file.path;
    this.route = route;
    this.onChange = onChange;
    this.view = new EditorView({
      state: createState(file.path, file.text ?? ""),
      dispatchTransactions: (transactions, view) => {
        view.update(transactions);
        if (transactions.some((each) => each.docChanged)) this.#compare();
        onCursor();
      },
    });
    this.view.scrollDOM.addEventListener("scroll", () => {
      if (this.view.scrollDOM.clientHeight) this.#scrolled = this.view.scrollSnapshot();
    });
    this.#baseOn(file);
    loadLanguage(file.path).then((effects) => effects && this.view.dispatch({ effects }));
  }

  get text() {
    return this.view.state.doc.toString();
  }

  /** The digest that the sandbox was last known to have. */
  get knownDigest() {
    return (this.conflict ?? this).digest;
  }

  restore(draft) {
    if (draft.text === this.text && !this.why) return dropDraft(this.path);
    if (draft.digest !== this.digest) {
      this.conflict ??= { text: this.why ? null : this.text, why: this.why, digest: this.digest, crlf: this.crlf };
      Object.assign(this, { digest: draft.digest, crlf: draft.crlf, why: null });
    }
    this.#replace(draft.text);
    this.onChange();
  }

  /** Follows the sandbox if that loses nothing, and otherwise notes the conflict. */
  async sync() {
    const file = await read(this.path, this.route);
    const deleted = file.digest === null && !file.why;
    if (file.digest === this.digest) this.conflict = null;
    else if (deleted || (this.dirty && file.text !== this.text)) this.conflict = file;
    else this.take(file);
    this.onChange();
  }

  /** Replaces the text with the sandbox's. Undo brings it back. */
  take(file) {
    this.#replace(file.text ?? "");
    this.#baseOn(file);
    this.onChange();
  }

  async save({ overwrite = false } = {}) {
    const { path, crlf } = this;
    const { doc } = this.view.state;
    const expected = overwrite ? this.knownDigest : this.digest;
    try {
      const { digest } = await postJson(this.route, { path, text: doc.toString(), crlf, digest: expected });
      this.#baseOn({ digest, crlf }, doc);
      this.onChange();
    } catch (error) {
      if (error.code !== "changed" && error.code !== "missing") throw error;
      await this.sync();
      if (this.dirty || this.conflict)
        throw new Refused(`${path} was not saved: it has changed in the sandbox.`, "conflict");
    }
  }

  /** A browser forgets the scroll position of an element that leaves the page. */
  restoreScroll() {
    if (this.#scrolled) this.view.dispatch({ effects: this.#scrolled });
  }

  discard() {
    if (this.dirty) dropDraft(this.path);
    this.view.destroy();
  }

  #replace(text) {
    this.view.dispatch({ changes: changeBetween(this.text, text), annotations: isolateHistory.of("full") });
  }

  #baseOn({ digest, crlf, text, why }, doc = this.view.state.doc) {
    Object.assign(this, { digest, crlf, why: text === null ? why : null, conflict: null });
    this.#saved = doc;
    this.#compare();
  }

  #compare() {
    const was = this.dirty;
    this.dirty = !this.view.state.doc.eq(this.#saved);
    if (this.dirty) keepDraft(this);
    else if (was) dropDraft(this.path);
    if (this.dirty !== was) this.onChange();
  }
}
