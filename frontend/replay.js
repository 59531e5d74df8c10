// Plays a finished episode's terminal.
import { create } from "asciinema-player";

export function play(recording, screen) {
  create(recording, screen, {
    idleTimeLimit: 2,
    fit: "width",
    controls: true,
    autoPlay: true,
    terminalFontFamily: getComputedStyle(screen).getPropertyValue("--mono"),
  });
}
