// One of the solver's terminals, at the solver's size. It sends nothing but acknowledgements.
import { backOff, socket } from "../api.js";
import { h } from "../dom.js";
import { openScreen } from "../terminal/screen.js";
import { episode } from "../workbench/episode.js";

const CANCEL_SEQUENCE = "\x18";

export class WatchedScreen {
  #socket = null;
  #failures = 0;
  #retry;

  constructor(number, parent) {
    const screen = h("div.screen");
    this.number = number;
    this.element = parent.appendChild(h("div.terminal-tab", {}, screen));
    this.terminal = openScreen(screen, `Terminal ${number}, read-only`).terminal;
    this.terminal.options.disableStdin = true;
    // Keys stay with the browser, so that Tab leaves and Ctrl-C copies.
    this.terminal.attachCustomKeyEventHandler(() => false);
    this.terminal.onWriteParsed(() => this.#keepCursorInView());
  }

  connect() {
    if (this.#socket || !episode.active) return;
    clearTimeout(this.#retry);
    const link = (this.#socket = socket(`terminals/${this.number}/`));
    link.binaryType = "arraybuffer";
    link.onmessage = ({ data }) => {
      if (typeof data === "string") return this.#onControl(JSON.parse(data));
      const acknowledge = () => link === this.#socket && link.send(JSON.stringify({ type: "ack", bytes: data.byteLength }));
      this.terminal.write(new Uint8Array(data), acknowledge);
    };
    link.onclose = () => this.reconnect();
  }

  reconnect() {
    this.#drop();
    this.element.dataset.state = "lost";
    this.#retry = setTimeout(() => this.connect(), backOff(this.#failures++));
  }

  close() {
    this.#drop();
    this.element.remove();
    this.terminal.write("", () => setTimeout(() => this.terminal.dispose()));
  }

  #drop() {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #onControl({ type, cols, rows }) {
    this.terminal.write(type === "replay" ? CANCEL_SEQUENCE : "", () => {
      if (type === "replay") this.terminal.reset();
      if (cols) this.terminal.resize(cols, rows);
      if (type === "live") [this.#failures, this.element.dataset.state] = [0, "live"];
    });
  }

  #keepCursorInView() {
    const { element, terminal } = this;
    const row = element.firstChild.offsetHeight / terminal.rows;
    const top = terminal.buffer.active.cursorY * row;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + 2 * row - element.clientHeight));
  }
}
