// The brief is fetched and not part of the page, so that a paused episode holds none of it.
import { get, ignoreRefusal } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { episode } from "./episode.js";

const PROMPT_FIRST_MS = 120; // a new sandbox's terminal is being connected, and this request would hold it up

/** A family's rules are the same for every task, so whoever folds them away has read them. */
function keepRulesFolded(rules) {
  const key = `rules:${rules.dataset.family}`;
  rules.open = localStorage.getItem(key) !== "folded";
  rules.ontoggle = () => localStorage.setItem(key, rules.open ? "open" : "folded");
}

export function briefPane() {
  if (byId("rules")) keepRulesFolded(byId("rules"));
  const [brief, scroller] = [byId("brief"), byId("brief-scroller")];
  let turn = 0;
  let scrolled = 0;
  const delay = episode.status.state === "starting" ? PROMPT_FIRST_MS : 0;
  scroller.addEventListener("scroll", () => brief.hasChildNodes() && (scrolled = scroller.scrollTop));

  async function load(mine) {
    if (mine !== turn) return;
    try {
      const { html } = await get("brief/");
      if (mine !== turn) return;
      brief.innerHTML = html; // sanitised by the server
      for (const link of brief.querySelectorAll("a[href]")) link.target = "_blank";
      scroller.scrollTop = scrolled;
    } catch (error) {
      ignoreRefusal(error);
      if (mine === turn) fill(brief, h("p.muted", {}, error.message));
      setTimeout(load, 2000, mine);
    }
  }
  return {
    show: () => setTimeout(load, turn ? 0 : delay, ++turn),
    hide() {
      turn++;
      fill(brief);
    },
  };
}
