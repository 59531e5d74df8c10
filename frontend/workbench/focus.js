// A cover or a banner that goes away takes the keyboard's focus with it. This hands it back.
import { byId } from "../dom.js";
import { episode } from "./episode.js";

const canHold = (element) =>
  element !== document.body && element.checkVisibility({ visibilityProperty: true }) && !element.closest("[inert]");

/** To the banner of a refused submission, or else to where the solver last worked. Call it after both are wired. */
export function handFocusBack() {
  const refusal = byId("refusal");
  let [last, before] = [null, ""];
  byId("panes").addEventListener("focusin", ({ target }) => (last = target));

  function follow() {
    const now = `${episode.active} ${refusal.hidden}`;
    if (now === before) return;
    before = now;
    if (!episode.active || canHold(document.activeElement)) return;
    if (!refusal.hidden) refusal.focus();
    else if (last) (canHold(last) ? last : byId("brief-scroller")).focus();
  }
  episode.on("status", follow);
  refusal.addEventListener("click", follow);
}
