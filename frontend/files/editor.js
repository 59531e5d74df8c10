// The editor's tabs, the file in view and its bar. The first tab is always the live diff.
import { reporting, url } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { nameOf } from "../format.js";
import { ask } from "../workbench/dialogs.js";
import { onShortcut } from "../workbench/keys.js";
import { unfold } from "../workbench/splitters.js";
import { drawTabs } from "../workbench/tabs.js";
import { Buffers } from "./buffers.js";

export class Editor {
  buffers = new Buffers({ onChange: () => this.draw(), onCursor: () => this.#drawPosition() });
  #shown = false;
  #mounted = null;
  #changesMark = h("span.mark");

  constructor({ onSaved, onSelect }) {
    this.onSaved = onSaved;
    this.onSelect = onSelect;
    const save = reporting(() => this.buffers.current && this.save(this.buffers.current));
    onShortcut("s", save);
    byId("save").onclick = save;
    byId("keep-mine").onclick = reporting(() => this.save(this.buffers.current, { overwrite: true }));
    byId("take-theirs").onclick = () => {
      const buffer = this.buffers.current;
      if (buffer.conflict.digest === null) this.buffers.close(buffer);
      else buffer.take(buffer.conflict);
      this.focus();
    };
  }

  async open(path) {
    await this.buffers.open(path);
    this.focus();
  }

  async save(buffer, options) {
    try {
      await this.buffers.save(buffer, options);
    } catch (error) {
      if (error.code === "conflict") this.buffers.select(buffer);
      throw error;
    }
    this.onSaved();
  }

  focus() {
    unfold(byId("editor"));
    const { current } = this.buffers;
    (current && !current.why ? current.view : byId(current ? "download" : "changes")).focus();
  }

  markChanges(...content) {
    fill(this.#changesMark, content);
  }

  setShown(shown) {
    this.#shown = shown;
    this.draw();
  }

  draw() {
    const current = this.#shown ? this.buffers.current : null;
    drawTabs(byId("editor-tabs"), this.#shown ? this.#tabs() : [], current);
    byId("changes").hidden = Boolean(current);
    byId("file").hidden = !current;
    this.#mount(current && !current.why ? current : null);
    this.onSelect(current?.path);

    setText(byId("file-path"), current?.path ?? "");
    setText(byId("file-why"), current?.why ? `${current.why} Download it, or use the terminal.` : "");
    byId("file-why").hidden = !current?.why;
    byId("download").href = current ? url("download/", { path: current.path }) : "#";
    byId("download").download = current ? nameOf(current.path) : "";
    byId("save").disabled = !current?.dirty;
    this.#drawConflict(current);
    this.#drawPosition();
  }

  #tabs() {
    const select = (buffer) => (enter) => {
      this.buffers.select(buffer);
      if (enter) this.focus();
    };
    const open = [...this.buffers.all.values()];
    const label = ({ path }) => {
      const twins = open.filter((other) => nameOf(other.path) === nameOf(path)).length > 1;
      return h("span.truncate", {}, twins ? path.split("/").slice(-2).join("/") : nameOf(path));
    };
    const mark = ({ conflict, dirty }) =>
      (conflict || dirty) &&
      h("span.mark", { role: "img", "aria-label": conflict ? "conflict" : "unsaved" }, conflict ? "!" : "●");
    return [
      { key: null, label: "Changes", mark: this.#changesMark, select: select(null) },
      ...open.map((buffer) => ({
        key: buffer,
        label: label(buffer),
        title: buffer.path,
        mark: mark(buffer),
        select: select(buffer),
        close: reporting(() => this.#close(buffer)),
      })),
    ];
  }

  async #close(buffer) {
    if (buffer.dirty) {
      const choices = [
        { label: "Discard", danger: true },
        { label: "Save", primary: true },
      ];
      const choice = await ask({ title: "Save your changes?", items: [buffer.path], choices });
      if (!choice) return;
      if (choice.primary) await this.save(buffer);
    }
    this.buffers.close(buffer);
  }

  #mount(buffer) {
    if (buffer === this.#mounted) return;
    this.#mounted = buffer;
    fill(byId("editor-text"), buffer?.view.dom);
    buffer?.restoreScroll();
  }

  #drawConflict(buffer) {
    byId("conflict").hidden = !buffer?.conflict;
    if (!buffer?.conflict) return;
    const deleted = buffer.conflict.digest === null;
    setText(
      byId("conflict-text"),
      deleted ? "This file was deleted in the sandbox." : "This file changed in the sandbox while you were editing it.",
    );
    setText(byId("keep-mine"), deleted ? "Save it again" : "Overwrite with mine");
    setText(byId("take-theirs"), deleted ? "Close it" : "Load the sandbox's");
  }

  #drawPosition() {
    if (!this.#mounted) return setText(byId("file-position"), "");
    const { doc, selection } = this.#mounted.view.state;
    const line = doc.lineAt(selection.main.head);
    setText(
      byId("file-position"),
      `Ln ${line.number}, Col ${selection.main.head - line.from + 1} · ${this.#mounted.crlf ? "CRLF" : "LF"}`,
    );
  }
}
