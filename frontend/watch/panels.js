// What each panel of the watching page shows. Only panels in view are fetched, since some read the sandbox.
import { get, ignoreRefusal } from "../api.js";
import { drawDiff } from "../diff.js";
import { byId, setText } from "../dom.js";
import { episode } from "../workbench/episode.js";
import { wirePanels } from "../workbench/panels.js";
import { eventLog } from "./log.js";

const PAUSE_MS = 2000;
const NOTHING_YET = "Nothing is written yet.";

// Each takes its panel, and returns a function that brings it up to date.
const PANELS = {
  brief: () => () => {},
  calls: (panel) => eventLog(panel, "calls/", "No system has been called yet."),
  timeline(panel) {
    const refresh = eventLog(panel, "timeline/", "Nothing has happened yet.");
    let shown;
    return async () => {
      const last = episode.status.last_event;
      if (last !== shown) await refresh();
      shown = last;
    };
  },
  changes: (panel) => async () => {
    const changes = episode.active && (await get("changes/"));
    if (changes.files) drawDiff(panel.firstChild, changes);
  },
  answer(panel) {
    let shown;
    return async () => {
      if (!episode.active) return;
      const { html } = await get("answer/");
      // The server's Markdown renderer leaves no markup of the solver's.
      if (html !== shown) panel.firstChild.innerHTML = html || `<p class="empty">${NOTHING_YET}</p>`;
      shown = html;
    };
  },
  piece(panel) {
    const view = import("../music/piece.js").then(({ pieceView }) => pieceView(panel.firstChild));
    let shown;
    return async () => {
      const last = episode.status.last_event;
      if (last === shown) return;
      const { text, performance } = await get("piece/");
      (await view).show(text, performance);
      setText(byId("source"), text || NOTHING_YET);
      shown = last;
    };
  },
};

/** `onProblem` is given a refusal's words, or none once it has passed. */
export function watchPanels(strip, onProblem = () => {}) {
  const elements = [...strip.closest(".pane").querySelectorAll(".panels > *")];
  const updates = new Map(elements.map((panel) => [panel.id, PANELS[panel.id](panel)]));
  let selected, timer;

  async function update() {
    const id = selected;
    try {
      if (!document.hidden) await updates.get(id)();
      onProblem("");
    } catch (error) {
      ignoreRefusal(error);
      onProblem(error.code === "not_active" ? "" : error.message);
    }
    if (id !== selected) return;
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  }

  const tabs = elements.map((panel) => ({ id: panel.id, label: panel.dataset.label, focus: () => panel.focus() }));
  wirePanels(strip, tabs, (id) => {
    selected = id;
    clearTimeout(timer);
    update();
  });
}
