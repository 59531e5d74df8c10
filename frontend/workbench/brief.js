// The brief is fetched and not part of the page, so that a paused episode holds none of it.
import { get, ignoreRefusal } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { episode } from "./episode.js";

const PROMPT_FIRST_MS = 120; // a new sandbox's terminal is being connected, and this request would hold it up

export function briefPane() {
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
