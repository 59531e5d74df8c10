// The episode's status as the server last gave it. Emits "status", "connection", "refused", "reverted" and "returned".
import { backOff, get, ignoreRefusal, post, socket } from "../api.js";
import { byId } from "../dom.js";

const SILENCE_MS = 20_000;

class Episode extends EventTarget {
  status = JSON.parse(byId("status").textContent);
  connection = "connecting"; // or "connected", "lost", "signed_out"
  #heardAt = performance.now();
  #stateChanges = 0;

  get active() {
    return this.status.state === "active";
  }

  /** Seconds since the status arrived, for the figures that run on between two of them. */
  get age() {
    return (performance.now() - this.#heardAt) / 1000;
  }

  /** The time worked, by now. */
  get seconds() {
    return this.status.seconds + (this.status.clock_running ? this.age : 0);
  }

  on(name, listener) {
    this.addEventListener(name, () => listener(this.status));
  }

  /** Posts to a route that answers with the status. */
  async act(route, fields) {
    const before = this.#stateChanges;
    const status = await post(route, fields);
    // If the socket has brought a new state meanwhile, this answer may be the older of the two.
    if (before === this.#stateChanges) this.#take(status);
    return status;
  }

  async revert(paths) {
    await this.act("revert/", { path: paths });
    this.dispatchEvent(new Event("reverted"));
  }

  follow() {
    this.#take(this.status);
    this.#connect(0);
  }

  #take(status) {
    const refused = this.status.state === "submitting" && status.state === "active";
    if (status.state !== this.status.state) this.#stateChanges++;
    this.status = status;
    this.#heardAt = performance.now();
    this.dispatchEvent(new Event("status"));
    if (refused) this.dispatchEvent(new Event("refused"));
  }

  #setConnection(connection) {
    if (connection === this.connection) return;
    this.connection = connection;
    this.dispatchEvent(new Event("connection"));
  }

  #connect(failures) {
    const link = socket();
    const lose = async () => {
      clearTimeout(silence);
      link.onclose = link.onmessage = null;
      link.close();
      if (!this.status.open) return;
      if (this.connection !== "signed_out") this.#setConnection("lost");
      setTimeout(() => this.#connect(failures + 1), backOff(failures));
      // A browser is not told why a socket was refused. A plain request is.
      try {
        this.#take(await get("status/"));
      } catch (error) {
        ignoreRefusal(error);
        if (error.code === "signed_out") this.#setConnection("signed_out");
      }
    };
    // After a laptop's sleep a socket can stay open and dead for minutes.
    let silence = setTimeout(lose, SILENCE_MS);
    link.onclose = lose;
    link.onmessage = (message) => {
      failures = 0;
      clearTimeout(silence);
      silence = setTimeout(lose, SILENCE_MS);
      this.#take(JSON.parse(message.data));
      this.#setConnection("connected");
    };
  }
}

export const episode = new Episode();
