// The page of an episode that has ended.
import "asciinema-player/dist/bundle/asciinema-player.css";
import { get, ignoreRefusal } from "../api.js";
import { drawDiff } from "../diff.js";
import { byId, fill, h } from "../dom.js";
import { forget, namesUnder } from "../memory.js";
import { keepNotes } from "../notes.js";

async function showChanges(container) {
  try {
    const changes = await get("changes/");
    if (changes.pending) setTimeout(showChanges, 1500, container);
    else drawDiff(container, changes);
  } catch (error) {
    ignoreRefusal(error);
    fill(container, h("p.muted", {}, error.message));
  }
}

for (const name of namesUnder("")) if (name !== "notes") forget(name);
if (byId("notes")) keepNotes();
if (byId("changes")) showChanges(byId("changes"));

// The player and the recording are fetched only when somebody wants to watch.
for (const fold of document.querySelectorAll("details[data-recording]")) {
  const start = async () => (await import("../replay.js")).play(fold.dataset.recording, fold.querySelector(".replay"));
  fold.addEventListener("toggle", start, { once: true });
}
