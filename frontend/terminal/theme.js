// xterm.js needs plain colours, so the style sheet's are resolved for the current theme.
import { h } from "../dom.js";

const HUES = ["black", "red", "green", "yellow", "blue", "magenta", "cyan", "white"];

export function terminalTheme() {
  const probe = document.body.appendChild(h("span", { hidden: true }));
  const colour = (token) => {
    probe.style.color = `var(--${token})`;
    return getComputedStyle(probe).color;
  };
  const theme = {
    background: colour("bg"),
    foreground: colour("text"),
    cursor: colour("text"),
    cursorAccent: colour("bg"),
    selectionBackground: colour("selection"),
  };
  for (const hue of HUES) {
    theme[hue] = colour(`ansi-${hue}`);
    theme[`bright${hue[0].toUpperCase()}${hue.slice(1)}`] = colour(`ansi-bright-${hue}`);
  }
  probe.remove();
  return theme;
}
