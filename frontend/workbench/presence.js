// Tells the server that a person is here, which starts the clock and holds off the idle stop.
import { ignoreRefusal } from "../api.js";
import { episode } from "./episode.js";

const EVERY_MS = 30_000;
const RETRY_MS = 1000;
const OPENING_MS = 250; // the panes are still being filled, and this request would hold them up
const AWAY_MS = 120_000;
let seenAt = performance.now();

/** While nobody is here the page must fetch no files, since the server takes that for a sign of life. */
export const isAway = () => performance.now() - seenAt > AWAY_MS;

function noticeReturn() {
  const returned = isAway();
  seenAt = performance.now();
  if (returned) episode.dispatchEvent(new Event("returned"));
}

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
  episode.on("status", () => episode.active && setTimeout(startClock, OPENING_MS));
  document.addEventListener("visibilitychange", startClock);

  // Captured, because the terminal stops its events. Not "scroll": a program's output causes that too.
  for (const name of ["keydown", "beforeinput", "pointerdown", "wheel"]) {
    const onActivity = () => report(episode.status.idle_stop_in === null ? EVERY_MS : RETRY_MS);
    addEventListener(name, onActivity, { capture: true, passive: true });
  }
  for (const name of ["keydown", "pointerdown", "pointermove", "wheel"]) {
    addEventListener(name, noticeReturn, { capture: true, passive: true });
  }
}
