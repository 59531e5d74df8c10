// The clock and the connection's state.
import { byId, setText } from "../dom.js";
import { clock } from "../format.js";
import { episode } from "./episode.js";

const CONNECTIONS = {
  connecting: "Connecting…",
  connected: "Connected",
  lost: "Reconnecting…",
  signed_out: "Signed out",
};
const NAMES = new Intl.ListFormat("en");

export function showHeader() {
  const tick = () => {
    const { time_limit: limit, clock_running: running } = episode.status;
    setText(byId("clock"), limit ? `${clock(Math.ceil(limit - episode.seconds))} left` : clock(episode.seconds));
    byId("clock").classList.toggle("muted", !running);
  };
  setInterval(tick, 250);
  episode.on("status", tick);
  episode.on("status", ({ watchers }) => {
    const words = watchers.length ? `${NAMES.format(watchers)} ${watchers.length > 1 ? "are" : "is"} watching` : "";
    setText(byId("watchers"), words);
    byId("watchers").title = words;
  });
  episode.on("connection", () => {
    byId("connection").dataset.state = episode.connection;
    setText(byId("connection"), CONNECTIONS[episode.connection]);
  });
}
