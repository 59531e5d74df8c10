// The socket to the episode's systems. A call is sent again under its key until it is answered, and runs once.
import { backOff, socket } from "../api.js";
import { recall, remember } from "../memory.js";
import { episode } from "../workbench/episode.js";

const FRAME_LIMIT = 900_000; // bytes of a message, which keeps its arguments within what the systems accept

export class Link {
  /** Null until the server has sent it. */
  systems = null;
  calls = new Map();
  /** The call that awaits its answer. It outlasts a reload. */
  pending = recall("call");
  problem = "";
  live = false;
  #socket = null;
  #failures = 0;
  #retry;

  constructor(listeners) {
    this.listeners = listeners;
    episode.on("status", () => (episode.active ? this.#retry || this.#connect() : this.#drop()));
    // Only the episode's socket has a heartbeat. When it goes silent, this one is dead as well.
    episode.on("connection", () => episode.connection === "lost" && this.#reconnect());
  }

  tool(system, name) {
    return this.systems?.find((each) => each.name === system)?.tools.find((each) => each.name === name);
  }

  call(system, tool, text) {
    const key = crypto.getRandomValues(new Uint32Array(4)).join("-");
    const call = { type: "call", key, system, tool, arguments: text };
    if (new Blob([JSON.stringify(call)]).size > FRAME_LIMIT)
      return this.listeners.onRefused("The arguments are too long: the limit is 900 kB.");
    remember("call", (this.pending = call));
    this.#send();
    this.listeners.onState();
  }

  #send() {
    if (this.pending && this.live) this.#socket.send(JSON.stringify(this.pending));
  }

  #connect() {
    this.#retry = null;
    if (this.#socket || !episode.active) return;
    this.#socket = socket("systems/");
    this.#socket.onmessage = ({ data }) => this.#take(JSON.parse(data));
    this.#socket.onclose = () => this.#reconnect();
  }

  #reconnect() {
    this.#drop();
    this.problem ||= "Reconnecting to the systems…";
    this.#retry = setTimeout(() => this.#connect(), backOff(this.#failures++));
    this.listeners.onState();
  }

  #drop() {
    clearTimeout(this.#retry);
    if (this.#socket) this.#socket.onmessage = this.#socket.onclose = null;
    this.#socket?.close();
    this.#socket = this.#retry = null;
    this.live = false;
  }

  #take(message) {
    if (message.type === "catalogue") {
      Object.assign(this, { live: true, problem: "" });
      this.#failures = 0;
      const changed = JSON.stringify(message.systems) !== JSON.stringify(this.systems);
      if (changed) this.systems = message.systems;
      if (changed) this.listeners.onCatalogue();
      this.#send();
    } else if (message.type === "calls") {
      for (const call of message.calls) this.calls.set(call.number, call);
      this.listeners.onCalls();
    } else if (message.type === "error") {
      this.problem = message.error;
      this.#reconnect();
    } else if (message.key === this.pending?.key) {
      remember("call", (this.pending = null));
      if (message.type === "called") this.listeners.onCalled(message.number);
      else this.listeners.onRefused(message.error);
    }
    this.listeners.onState();
  }
}
