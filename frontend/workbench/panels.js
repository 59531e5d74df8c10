// Panels that take turns in one place. One out of view keeps its size and its scroll position.
import { byId } from "../dom.js";
import { recall, remember } from "../memory.js";
import { unfold } from "./splitters.js";
import { drawTabs } from "./tabs.js";

/** Each panel is {id, label, mark, focus()}. Unfolding anything inside a panel brings it forward. */
export function wirePanels(strip, panels, onSelect = () => {}) {
  let selected;
  function select(id) {
    remember(strip.id, (selected = id));
    const tabs = panels.map((panel) => ({
      ...panel,
      key: panel.id,
      select: (byPointer) => (byPointer ? enter(panel.id) : select(panel.id)),
    }));
    drawTabs(strip, tabs, id);
    for (const panel of panels) byId(panel.id).classList.toggle("behind", panel.id !== id);
    onSelect(id);
  }
  function enter(id) {
    unfold(byId(id));
    panels.find((panel) => panel.id === id).focus();
  }
  for (const { id } of panels) byId(id).addEventListener("unfold", () => selected === id || select(id));
  select(recall(strip.id) ?? panels[0].id);
  return { enter };
}
