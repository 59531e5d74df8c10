// What stands in place of the panes while the solver cannot work.
import { setText } from "../dom.js";
import { episode } from "./episode.js";

function showProgress(cover, job) {
  const bar = cover.querySelector("progress");
  if (!bar) return;
  setText(cover.querySelector("[data-label]"), job?.label || "Waiting for its turn");
  setText(cover.querySelector("[data-amount]"), job?.amount ?? "");
  if (job?.total) bar.value = job.done / job.total;
  else bar.removeAttribute("value");
}

export function showCovers() {
  episode.on("status", ({ open, state, reason, job }) => {
    if (!open) return;
    for (const cover of document.querySelectorAll("[data-cover]")) {
      const appears = cover.hidden;
      cover.hidden = cover.dataset.cover !== state;
      if (cover.hidden) continue;
      showProgress(cover, job);
      for (const line of cover.querySelectorAll("[data-reason]")) setText(line, reason);
      // The cover and not its button: a key meant for the terminal must not resume or cancel.
      if (appears) cover.focus();
    }
  });
}
