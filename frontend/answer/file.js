// An answer that saves itself, and follows the copy in the sandbox or on the server.
import { ignoreRefusal } from "../api.js";
import { Buffer, digestOf, readIfThere } from "../files/buffer.js";
import { draftOf, flushDrafts, keepDraft } from "../files/drafts.js";
import { oneAtATime } from "../files/pacing.js";
import { forget, recall, remember } from "../memory.js";
import { episode } from "../workbench/episode.js";

const SENT = "answer-sent";
const PAUSE_MS = 1500;
const LONGEST_MS = 15_000;
const RETRY_MS = 3000;

export class AnswerFile {
  /** Null until the sandbox has been read once. */
  buffer = null;
  /** Why the last attempt to read or save failed, or "". */
  failure = "";
  #overwrite = false;
  #doc = null;
  #timer;
  #waitingSince = null;

  constructor({ path, route, onChange, onSaved }) {
    Object.assign(this, { path, route, onChange, onSaved });
    // Browser tabs share one draft, which a save in another of them has dropped.
    addEventListener("pagehide", () => {
      if (this.buffer?.dirty) keepDraft(this.buffer);
      flushDrafts();
    });
  }

  /** Saves what is unsaved, or else takes in what has changed in the sandbox. */
  settle = oneAtATime(async () => {
    clearTimeout(this.#timer);
    this.#waitingSince = null;
    if (!episode.active) return;
    try {
      await this.#exchange();
      this.failure = "";
    } catch (error) {
      ignoreRefusal(error);
      this.failure = error.code === "conflict" ? "" : error.message;
    }
    if (this.failure || this.#unsaved) this.#settleIn(this.failure ? RETRY_MS : PAUSE_MS);
    this.onChange();
  });

  keepMine() {
    this.#overwrite = true;
    return this.settle();
  }

  /** Takes in text that another browser tab could not save. */
  adoptDraft() {
    const draft = draftOf(this.path);
    if (this.buffer && !this.buffer.dirty && draft) this.buffer.restore(draft);
  }

  get #unsaved() {
    // A save can arrive although its reply does not. That text is then ours, and no conflict.
    const { dirty, conflict } = this.buffer ?? {};
    return dirty && (!conflict || (conflict.digest && conflict.text !== null && conflict.text === recall(SENT)));
  }

  async #exchange() {
    const forced = this.#overwrite;
    this.#overwrite = false;
    if (!this.buffer) {
      const options = { route: this.route, onChange: this.onChange, onCursor: () => this.#noticeEdit() };
      this.buffer = new Buffer(await readIfThere(this.path, this.route), options);
      this.#doc = this.buffer.view.state.doc;
      this.adoptDraft();
    } else if (!forced && (this.failure || !this.#unsaved)) {
      if ((await digestOf(this.path, this.route)) !== this.buffer.knownDigest) await this.buffer.sync();
    }
    if (!forced && !this.#unsaved) return;
    remember(SENT, this.buffer.text);
    await this.buffer.save({ overwrite: true });
    forget(SENT);
    this.onSaved();
  }

  #noticeEdit() {
    const { doc } = this.buffer.view.state;
    if (doc === this.#doc) return;
    this.#doc = doc;
    if (this.#unsaved) {
      this.#waitingSince ??= performance.now();
      this.#settleIn(Math.min(PAUSE_MS, this.#waitingSince + LONGEST_MS - performance.now()));
    }
    this.onChange();
  }

  #settleIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.settle, milliseconds);
  }
}
