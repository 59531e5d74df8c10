// A row of buttons of which one is pressed.
import { h } from "../dom.js";

export function modeSwitch(label, modes, onChoose) {
  const buttons = modes.map((mode) => h("button", { onclick: () => void onChoose(mode) }, mode));
  return {
    element: h("div.switch", { role: "group", "aria-label": label }, buttons),
    show: (chosen) => buttons.forEach((button, at) => (button.ariaPressed = String(modes[at] === chosen))),
  };
}
