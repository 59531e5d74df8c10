// The terminal tabs, which follow the status's list of terminals.
import { reporting } from "../api.js";
import { byId, fill } from "../dom.js";
import { recall, remember } from "../memory.js";
import { episode } from "../workbench/episode.js";
import { unfold } from "../workbench/splitters.js";
import { drawTabs } from "../workbench/tabs.js";
import { Connection } from "./connection.js";
import { terminalTheme } from "./theme.js";

const MAIN = 1;

/** Ctrl-W deletes a word in a shell, but no page can keep it from the browser. It can only ask first. */
function guardAgainstClosing(pane) {
  let controlHeld = false;
  for (const name of ["keydown", "keyup", "pointermove"]) {
    addEventListener(name, (event) => (controlHeld = event.ctrlKey), { capture: true, passive: true });
  }
  addEventListener("beforeunload", (event) => {
    if (controlHeld && episode.active && pane.contains(document.activeElement)) event.preventDefault();
  });
}

export function terminalsPane({ onOutput, onLeave }) {
  const [pane, strip, screens] = [byId("terminals"), byId("terminal-tabs"), byId("screens")];
  const connections = new Map();
  let wanted = recall("terminal") ?? MAIN;
  let shown = false;
  let focusWhenOpen = false;
  const current = () => connections.get(wanted) ?? [...connections.values()].at(-1);
  const open = (number) => connections.set(number, new Connection(number, screens, onOutput));

  function draw() {
    const tabs = [...connections.keys()].map((number) => ({
      key: number,
      label: `Terminal ${number}`,
      title: `Terminal ${number}`,
      select: (enter) => select(number, enter),
      close: number === MAIN ? null : reporting(() => close(number)),
    }));
    drawTabs(strip, tabs, current()?.number);
    for (const each of connections.values()) each.element.classList.toggle("selected", each === current());
    if (focusWhenOpen && current()) current().terminal.focus();
    focusWhenOpen &&= !current();
  }

  function select(number, enter) {
    remember("terminal", (wanted = number));
    focusWhenOpen = enter;
    draw();
  }

  async function close(number) {
    await episode.act(`terminals/${number}/close/`);
    current()?.terminal.focus();
  }

  function follow() {
    // Building a screen takes a while, and so does starting the sandbox.
    if (episode.status.state === "starting" && !connections.size) open(MAIN);
    if (!shown || !episode.active) return;
    const { terminals } = episode.status;
    const gone = [...connections.keys()].filter((number) => !terminals.includes(number));
    const added = terminals.filter((number) => !connections.has(number));
    for (const number of gone) {
      focusWhenOpen ||= connections.get(number).element.contains(document.activeElement);
      connections.get(number).close();
      connections.delete(number);
    }
    added.forEach(open);
    for (const connection of connections.values()) connection.connect();
    if (gone.length || added.length) draw();
  }

  episode.on("status", follow);
  // Only the episode's socket has a heartbeat. When it goes silent, these are dead as well.
  episode.on("connection", () => {
    if (episode.connection === "lost") for (const connection of connections.values()) connection.reconnect();
  });
  const claimSizes = () => connections.forEach((connection) => connection.claimSize());
  addEventListener("focus", claimSizes);
  document.addEventListener("visibilitychange", claimSizes);
  addEventListener("themechange", () => {
    for (const { terminal } of connections.values()) terminal.options.theme = terminalTheme();
  });
  const toggle = (event) => {
    if (!event.ctrlKey || event.code !== "Backquote" || !episode.active) return;
    event.preventDefault();
    event.stopPropagation();
    if (screens.contains(document.activeElement)) return onLeave();
    unfold(screens);
    current()?.terminal.focus();
  };
  addEventListener("keydown", toggle, { capture: true });
  byId("new-terminal").onclick = reporting(async () => select((await episode.act("terminals/")).number, true));
  for (const button of pane.querySelectorAll("[data-send]")) {
    button.onclick = () => {
      current()?.terminal.input(JSON.parse(`"${button.dataset.send}"`));
      current()?.terminal.focus();
    };
  }
  guardAgainstClosing(screens);

  return {
    focus: () => current()?.terminal.focus(),
    show() {
      shown = focusWhenOpen = true;
      follow();
      draw();
    },
    hide() {
      shown = false;
      for (const connection of connections.values()) connection.close();
      connections.clear();
      fill(strip);
    },
  };
}
