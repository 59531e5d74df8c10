// One xterm.js screen, with its clipboard keys.
import { FitAddon } from "@xterm/addon-fit";
import { Unicode11Addon } from "@xterm/addon-unicode11";
import { Terminal } from "@xterm/xterm";
import "@xterm/xterm/css/xterm.css";
import { isMac } from "../workbench/keys.js";
import { terminalTheme } from "./theme.js";

/** Returns false for the keys that the browser handles in place of the shell. */
function routeKey(terminal, event) {
  if (isMac || event.type !== "keydown" || !event.ctrlKey || event.altKey) return true;
  const letter = event.key.toLowerCase();
  if (letter === "v") return false;
  if (letter !== "c" || !(event.shiftKey || terminal.hasSelection())) return true;
  event.preventDefault();
  // The clipboard API needs HTTPS, which a team's own server may lack.
  document.execCommand("copy");
  terminal.clearSelection(); // so that the next Ctrl-C interrupts
  return false;
}

export function openScreen(element, label) {
  const terminal = new Terminal({
    allowProposedApi: true,
    fontFamily: getComputedStyle(element).getPropertyValue("--mono"),
    fontSize: 13,
    lineHeight: 1.1,
    scrollback: 10_000,
    minimumContrastRatio: 4.5,
    macOptionClickForcesSelection: true,
    theme: terminalTheme(),
  });
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);
  terminal.loadAddon(new Unicode11Addon());
  terminal.unicode.activeVersion = "11";
  terminal.attachCustomKeyEventHandler((event) => routeKey(terminal, event));
  terminal.open(element);
  terminal.textarea.ariaLabel = label;
  return { terminal, fit: () => fitter.fit() };
}
