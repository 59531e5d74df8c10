// The warning before a time limit. The server submits; this only sees that what is typed has been saved.
import { ignoreRefusal } from "../api.js";
import { byId, setText } from "../dom.js";
import { clock } from "../format.js";
import { episode } from "./episode.js";

const WARNING_SECONDS = 300;
const WARNING_SHARE = 0.25;
const SAVING_SECONDS = 4;

async function saveAll(panes) {
  for (const pane of panes) {
    await pane.flush?.().catch(ignoreRefusal);
    for (const work of (await pane.unsaved?.()) ?? []) await work.save().catch(ignoreRefusal);
  }
}

export function watchDeadline(panes) {
  const limit = episode.status.time_limit;
  if (!limit) return;
  let saving = null;
  setInterval(() => {
    const left = limit - episode.seconds;
    const near = episode.active && left <= Math.min(WARNING_SECONDS, limit * WARNING_SHARE);
    byId("deadline").hidden = !near;
    if (near) setText(byId("deadline-left"), clock(Math.ceil(left)));
    if (near && left <= SAVING_SECONDS) saving ??= saveAll(panes).catch(ignoreRefusal).finally(() => (saving = null));
  }, 500);
}
