// Tells the server that a person is here, which starts the clock and holds off the idle stop.
import { ignoreRefusal } from "../api.js";
import { episode } from "./episode.js";

const EVERY_MS = 30_000;
const RETRY_MS = 1000;

export function reportPresence() {
  let reportedAt = -Infinity;
  function report(gap) {
    if (!episode.active || performance.now() - reportedAt < gap) return;
    reportedAt = performance.now();
    episode.act("present/").catch(ignoreRefusal);
  }

  function startClock() {
    if (!episode.status.clock_running && !document.hidden) report(RETRY_MS);
  }
  episode.on("status", startClock);
  document.addEventListener("visibilitychange", startClock);

  // Captured, because the terminal stops its events. Not "scroll": a program's output causes that too.
  for (const name of ["keydown", "beforeinput", "pointerdown", "wheel"]) {
    const onActivity = () => report(episode.status.idle_stop_in === null ? EVERY_MS : RETRY_MS);
    addEventListener(name, onActivity, { capture: true, passive: true });
  }
}
