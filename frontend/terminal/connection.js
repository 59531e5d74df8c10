// Joins one screen to one shell of the sandbox, and joins them again whenever the socket is lost.
import { backOff, socket } from "../api.js";
import { h, setText } from "../dom.js";
import { episode } from "../workbench/episode.js";
import { openScreen } from "./screen.js";

const FRAME_BYTES = 32 * 1024;
const ACK_BYTES = 32 * 1024;
const CANCEL_SEQUENCE = "\x18";
const PASTE = "\x1b[200~";
const encoder = new TextEncoder();

export class Connection {
  #socket = null;
  #failures = 0;
  #retry;
  #noticeTimer;
  #typedAhead = []; // until the first connection; later, input with nowhere to go is dropped
  #replaying = false;
  #following = false; // another browser tab has set the size
  #key = null;

  constructor(number, parent, onOutput) {
    this.number = number;
    this.onOutput = onOutput;
    const screen = h("div.screen", { "data-raw-keys": true });
    this.notice = h("p.terminal-notice", { role: "status" });
    this.element = parent.appendChild(h("div.terminal-tab", { "data-number": number }, screen, this.notice));
    ({ terminal: this.terminal, fit: this.fit } = openScreen(screen, `Terminal ${number}`));

    this.terminal.onKey(({ key }) => (this.#key = key));
    this.terminal.onData((data) => this.#onData(data));
    this.terminal.onBinary((data) => this.#send(Uint8Array.from(data, (byte) => byte.charCodeAt(0))));
    this.terminal.textarea.addEventListener("focus", () => this.claimSize());
    this.observer = new ResizeObserver(() => this.claimSize());
    this.observer.observe(screen);
  }

  connect() {
    if (this.#socket || !episode.active) return;
    clearTimeout(this.#retry);
    const link = (this.#socket = socket(`terminals/${this.number}/`));
    link.binaryType = "arraybuffer";
    let owed = 0;
    const parsed = (bytes) => {
      owed += bytes;
      if (owed < ACK_BYTES || link !== this.#socket) return;
      this.#tell({ type: "ack", bytes: owed });
      owed = 0;
    };
    link.onopen = () => this.claimSize();
    link.onmessage = ({ data }) => {
      if (typeof data === "string") return this.#onControl(JSON.parse(data), link);
      this.terminal.write(new Uint8Array(data), () => parsed(data.byteLength));
      this.onOutput();
    };
    link.onclose = () => this.reconnect();
  }

  reconnect() {
    this.#drop();
    this.element.dataset.state = "lost";
    this.#say("Reconnecting… What you type now is not sent.");
    this.#retry = setTimeout(() => this.connect(), backOff(this.#failures++));
  }

  /** Fits the screen to its pane, and makes that the shell's size. */
  claimSize() {
    if (this.#replaying || document.hidden || !this.element.clientHeight) return;
    this.#following = false;
    this.fit();
    this.#tell({ type: "resize", cols: this.terminal.cols, rows: this.terminal.rows });
  }

  close() {
    this.#drop();
    this.observer.disconnect();
    this.element.remove();
    // Writes that are still queued would otherwise reach a disposed screen.
    this.terminal.write("", () => setTimeout(() => this.terminal.dispose()));
  }

  #drop() {
    clearTimeout(this.#retry);
    if (!this.#socket) return;
    this.#socket.onopen = this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket.close();
    this.#socket = null;
  }

  #onControl({ type, cols, rows, text }, link) {
    if (type === "notice") return this.#say(text, 8000);
    // xterm.js parses later than it is written to, so each step waits for the bytes before it.
    this.terminal.write(type === "replay" ? CANCEL_SEQUENCE : "", () => {
      if (link !== this.#socket) return;
      if (type === "replay") {
        this.#replaying = true;
        this.terminal.reset();
        this.terminal.resize(cols, rows);
      } else if (type === "size") {
        this.#following = true;
        this.terminal.resize(cols, rows);
      } else if (type === "live") this.#goLive();
    });
  }

  #goLive() {
    this.#replaying = false;
    this.#failures = 0;
    if (this.element.dataset.state === "lost") this.#say("");
    this.element.dataset.state = "live";
    this.claimSize();
    const typed = this.#typedAhead ?? [];
    this.#typedAhead = null;
    for (const bytes of typed) this.#send(bytes);
  }

  #onData(data) {
    const byHand = data === this.#key || !data.startsWith("\x1b") || data.startsWith(PASTE);
    this.#key = null;
    // The screen answers programs' queries, but not old ones, nor those that another tab answers.
    // Keys always pass: a flood causes replays, and Ctrl-C must get through them.
    if (!byHand && (this.#replaying || (this.#following && !document.hasFocus()))) return;
    if (byHand && this.#following) this.claimSize();
    this.#send(encoder.encode(data));
  }

  #send(bytes) {
    if (this.#typedAhead && !this.element.dataset.state) return this.#typedAhead.push(bytes);
    if (this.#socket?.readyState !== WebSocket.OPEN) return;
    for (let at = 0; at < bytes.length; at += FRAME_BYTES) this.#socket.send(bytes.subarray(at, at + FRAME_BYTES));
  }

  #tell(message) {
    if (this.#socket?.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message));
  }

  #say(text, milliseconds) {
    clearTimeout(this.#noticeTimer);
    setText(this.notice, text);
    if (milliseconds) this.#noticeTimer = setTimeout(() => this.#say(""), milliseconds);
  }
}
