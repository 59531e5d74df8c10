// A lead's read-only view of an open episode. Its routes and sockets mirror the solver's, under watch/.
import { get } from "../api.js";
import { byId, setText } from "../dom.js";
import { watchPanels } from "../watch/panels.js";
import { watchTerminals } from "../watch/terminals.js";
import { episode } from "../workbench/episode.js";
import { showHeader } from "../workbench/header.js";
import { wireSplitters } from "../workbench/splitters.js";

episode.on("status", ({ open, state_name: state, reason, job }) => {
  if (!open) return location.reload();
  setText(byId("state"), state);
  const why = job?.label || reason;
  byId("waiting").hidden = episode.active;
  setText(byId("waiting"), episode.active ? "" : `${state}${why ? `: ${why.replace(/\.$/, "")}` : ""}. This page follows by itself.`);
});
// Somebody who may no longer watch is not left looking at the last of it.
episode.on("connection", () => {
  if (episode.connection === "connected") return;
  get("status/").catch(({ code }) => [404, "signed_out"].includes(code) && location.reload());
});

wireSplitters();
showHeader();
if (byId("screens")) watchTerminals();
watchPanels(byId("side-tabs"));
watchPanels(byId("work-tabs"), (words) => setText(byId("work-problem"), words));
episode.follow();
