// A strip of tabs, for open files and for terminals.
import { fill, h } from "../dom.js";

/** Each tab is {key, label, title, mark, select(byPointer), close()}; one without `close` stays. */
export function drawTabs(strip, tabs, selectedKey) {
  const hadFocus = strip.contains(document.activeElement);
  const draw = (tab, at) => {
    const selected = tab.key === selectedKey;
    const onkeydown = (event) => {
      const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
      if (step) tabs.at((at + step) % tabs.length).select(false);
      else if (event.key === "Delete") tab.close?.();
    };
    const attributes = {
      role: "tab",
      "aria-selected": String(selected),
      tabindex: selected ? 0 : -1,
      "aria-keyshortcuts": tab.close ? "Delete" : null,
      title: tab.title,
    };
    return h(
      "div.tab",
      { role: "presentation", onauxclick: (event) => void (event.button === 1 && tab.close?.()) },
      h("button", { ...attributes, onclick: () => void tab.select(true), onkeydown }, tab.label, tab.mark),
      // For the pointer only: a tab list may hold nothing but tabs.
      tab.close && h("span.close", { "aria-hidden": "true", title: `Close ${tab.title}`, onclick: tab.close }, "×"),
    );
  };
  fill(strip, tabs.map(draw));
  const current = strip.querySelector("[aria-selected=true]");
  current?.parentElement.scrollIntoView({ block: "nearest", inline: "nearest" });
  if (hadFocus) current?.focus();
}
