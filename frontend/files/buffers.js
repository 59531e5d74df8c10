// The set of open files.
import { get, ignoreRefusal, postJson, Refused } from "../api.js";
import { recall, remember } from "../memory.js";
import { draftOf, draftPaths } from "./drafts.js";

// The editor is half of the page's script, and would slow the sandbox's start. It is there before it is needed.
const editing = () =>
  import("./buffer.js").catch(() => {
    throw new Refused("The editor could not be loaded. Reload the page: nothing is lost.", "unreachable");
  });
setTimeout(() => editing().catch(ignoreRefusal), 1500);

export class Buffers {
  all = new Map();
  /** The buffer in view, or null for the Changes tab. */
  current = null;
  #queue = Promise.resolve();
  #restored = false;

  constructor(listeners) {
    this.listeners = listeners;
  }

  /** One thing at a time: a check that overlapped a save would take that save for somebody else's. */
  #inTurn(work) {
    const result = this.#queue.then(work);
    this.#queue = result.catch(() => {});
    return result;
  }

  async #load(path) {
    if (this.all.has(path)) return this.all.get(path);
    const { Buffer, read } = await editing();
    const file = await read(path);
    const draft = draftOf(file.path);
    if (this.all.has(file.path)) return this.all.get(file.path); // under another spelling
    if (file.digest === null && !file.why && !draft) throw new Refused(`There is no file ${path}.`, "missing");
    const buffer = new Buffer(file, this.listeners);
    this.all.set(buffer.path, buffer);
    if (draft) buffer.restore(draft);
    return buffer;
  }

  async open(path) {
    this.select(this.all.get(path) ?? (await this.#inTurn(() => this.#load(path))));
  }

  async create(path) {
    try {
      await postJson("file/", { path, text: "", crlf: false, digest: null });
    } catch (error) {
      throw error.code === "changed" ? new Refused(`${path} already exists.`) : error;
    }
    await this.open(path);
  }

  select(buffer) {
    this.current = buffer;
    if (this.#restored) remember("tabs", { paths: [...this.all.keys()], current: buffer?.path });
    this.listeners.onChange();
  }

  close(buffer) {
    const open = [...this.all.values()];
    const at = open.indexOf(buffer);
    this.all.delete(buffer.path);
    this.select(buffer === this.current ? (open[at + 1] ?? open[at - 1] ?? null) : this.current);
    buffer.discard();
  }

  save(buffer, options) {
    return this.#inTurn(() => (buffer.dirty || options?.overwrite) && buffer.save(options));
  }

  /** Opens what was open before the page was loaded, and then checks everything against the sandbox. */
  async refresh() {
    if (!this.#restored) return this.#inTurn(() => this.#restore());
    if (!this.all.size) return;
    const { digests } = await get("file/digests/", { path: [...this.all.keys()] });
    for (const buffer of [...this.all.values()]) {
      if (buffer.path in digests && digests[buffer.path] !== buffer.knownDigest) {
        await this.#inTurn(() => this.all.get(buffer.path) === buffer && buffer.sync()).catch(ignoreRefusal);
      }
    }
  }

  async #restore() {
    const { paths = [], current } = recall("tabs") ?? {};
    for (const path of new Set([...paths, ...draftPaths()])) {
      await this.#load(path).catch((error) => {
        if (["unreachable", "not_active"].includes(error.code)) throw error;
        ignoreRefusal(error);
      });
    }
    this.#restored = true;
    this.select(this.current ?? this.all.get(current) ?? null);
  }

  /** Every buffer with unsaved text, including the drafts of other browser tabs. */
  unsaved() {
    return this.#inTurn(async () => {
      for (const path of draftPaths()) {
        const buffer = await this.#load(path).catch(ignoreRefusal);
        if (buffer && !buffer.dirty && draftOf(path)) buffer.restore(draftOf(path));
      }
      return [...this.all.values()].filter((buffer) => buffer.dirty);
    });
  }
}
