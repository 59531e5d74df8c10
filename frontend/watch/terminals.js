// The tabs of the solver's terminals, which follow the status's list of them.
import { byId } from "../dom.js";
import { terminalTheme } from "../terminal/theme.js";
import { episode } from "../workbench/episode.js";
import { drawTabs } from "../workbench/tabs.js";
import { WatchedScreen } from "./screen.js";

export function watchTerminals() {
  const screens = new Map();
  let drawn;

  function select(wanted) {
    const tabs = [...screens.keys()].map((key) => ({ key, label: `Terminal ${key}`, select: () => select(key) }));
    drawTabs(byId("terminal-tabs"), tabs, wanted);
    for (const [number, { element }] of screens) element.classList.toggle("selected", number === wanted);
  }

  episode.on("status", ({ terminals }) => {
    for (const [number, screen] of screens) {
      if (terminals.includes(number)) continue;
      screen.close();
      screens.delete(number);
    }
    for (const number of terminals) {
      if (!screens.has(number)) screens.set(number, new WatchedScreen(number, byId("screens")));
      screens.get(number).connect();
    }
    if (drawn !== String(terminals)) select(terminals.at(-1));
    drawn = String(terminals);
  });
  episode.on("connection", () => episode.connection === "lost" && screens.forEach((screen) => screen.reconnect()));
  addEventListener("themechange", () => {
    for (const { terminal } of screens.values()) terminal.options.theme = terminalTheme();
  });
}
