// Plays a finished episode's terminals. A recording is fetched only when its fold is opened.
import { create } from "asciinema-player";
import "asciinema-player/dist/bundle/asciinema-player.css";

for (const fold of document.querySelectorAll("details[data-recording]")) {
  const screen = fold.querySelector(".replay");
  const play = () => {
    if (!fold.open || screen.hasChildNodes()) return;
    create(fold.dataset.recording, screen, {
      idleTimeLimit: 2,
      fit: "both",
      theme: "console",
      controls: true,
      preload: true,
      terminalFontFamily: getComputedStyle(screen).getPropertyValue("--mono"),
    });
  };
  fold.addEventListener("toggle", play);
  play();
}
