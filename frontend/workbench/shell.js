// What every family's workbench shares. A family adds panes, each an object with:
//   show()     the solver may work: fetch and draw
//   hide()     the task is hidden: take everything out of the page, and lose nothing
//   unsaved()  optional: a promise of [{name, save()}], offered for saving before Submit
//   flush()    optional: saves what saves itself, before a pause, a restart or giving up
//   ready()    optional: a promise of whether Submit may go on; a pane that says no shows why
//   caution()  optional: a promise of a warning to put in Submit's question, or of ""
import { byId } from "../dom.js";
import { keepNotes } from "../notes.js";
import { wireActions } from "./actions.js";
import { showBanners } from "./banners.js";
import { briefPane } from "./brief.js";
import { showCovers } from "./covers.js";
import { watchDeadline } from "./deadline.js";
import { episode } from "./episode.js";
import { handFocusBack } from "./focus.js";
import { showHeader } from "./header.js";
import { wireKeys } from "./keys.js";
import { wireMenus } from "./menus.js";
import { reportPresence } from "./presence.js";
import { wireSplitters } from "./splitters.js";

export function startWorkbench(familyPanes) {
  const panes = [...familyPanes, briefPane()];
  let shown = false;
  let leaving = false;

  episode.on("status", ({ open, state }) => {
    if (!open) {
      if (!leaving) location.reload();
      leaving = true;
      return;
    }
    // The panes stay behind the cover while grading, since a refusal returns to them.
    const wanted = episode.active || (shown && state === "submitting");
    byId("panes").hidden = !wanted;
    byId("panes").inert = !episode.active;
    if (wanted === shown) return;
    shown = wanted;
    if (!shown) for (const dialog of document.querySelectorAll("dialog[open]")) dialog.close();
    for (const pane of panes) shown ? pane.show() : pane.hide();
  });

  showHeader();
  showCovers();
  showBanners();
  handFocusBack();
  watchDeadline(panes);
  wireActions(panes, keepNotes());
  wireSplitters();
  wireMenus();
  wireKeys();
  reportPresence();
  episode.follow();
}
