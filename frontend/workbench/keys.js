// Keys that work across the whole workbench. templates/episodes/workbench/keys.html lists them.
import { byId } from "../dom.js";
import { episode } from "./episode.js";

export const isMac = /Mac|iP/.test(navigator.platform);
const inDialog = () => Boolean(document.querySelector("dialog[open]"));

/** Ctrl or Cmd with a letter. Within `[data-raw-keys]`, Ctrl belongs to the program that runs there. */
export function onShortcut(letter, action) {
  const listener = (event) => {
    const held = isMac ? event.metaKey : event.ctrlKey && !event.target.closest("[data-raw-keys]");
    if (!held || event.altKey || event.shiftKey || event.key?.toLowerCase() !== letter) return;
    event.preventDefault();
    if (episode.active && !inDialog()) action();
  };
  addEventListener("keydown", listener, { capture: true });
}

/** Alt with a digit. A Mac types characters with that key, and uses Ctrl. */
export function onDigit(digit, action) {
  const listener = (event) => {
    const held = isMac ? event.ctrlKey && !event.altKey : event.altKey && !event.ctrlKey;
    if (!held || event.shiftKey || event.metaKey || event.code !== `Digit${digit}`) return;
    event.preventDefault();
    event.stopPropagation();
    if (episode.active && !inDialog()) action();
  };
  addEventListener("keydown", listener, { capture: true });
}

/** A function key, with or without Shift. */
export function onFunctionKey(key, action) {
  const listener = (event) => {
    if (event.key !== key || event.ctrlKey || event.altKey || event.metaKey) return;
    event.preventDefault();
    if (episode.active && !inDialog()) action(event);
  };
  addEventListener("keydown", listener, { capture: true });
}

/** Moves to the next `[data-region]` that is in view. */
function cycle(step) {
  const visible = (element) => element.checkVisibility({ visibilityProperty: true }) && !element.closest("[inert]");
  const target = (region) => [region, ...region.querySelectorAll(region.dataset.region)].findLast(visible);
  const regions = [...document.querySelectorAll("[data-region]")].filter(visible);
  const at = regions.findIndex((region) => region.contains(document.activeElement));
  target(regions.at((at + step) % regions.length)).focus();
}

export function wireKeys() {
  const listener = (event) => {
    if (inDialog()) return;
    if (event.key === "F6") cycle(event.shiftKey ? -1 : 1);
    else if (event.key === "?" && !event.target.closest("input, textarea, [contenteditable]")) byId("keys").showModal();
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", listener, { capture: true });
  byId("show-keys").onclick = () => byId("keys").showModal();
  if (isMac) for (const key of document.querySelectorAll("kbd[data-mac]")) key.textContent = key.dataset.mac;
}
