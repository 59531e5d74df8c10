// Where the answer sits: below the brief, which leaves room for wide tables, or in a column of its own.
import { byId, setText } from "../dom.js";

const KEY = "pane:answer-dock";
const ROOM_FOR_A_COLUMN = 1700;

export function wireDock(onMoved) {
  let side = localStorage.getItem(KEY) ?? (innerWidth >= ROOM_FOR_A_COLUMN ? "right" : "below");
  function place() {
    byId(`dock-${side}`).append(byId("answer"));
    setText(byId("move-answer"), side === "right" ? "Move left" : "Move right");
  }
  byId("move-answer").onclick = () => {
    localStorage.setItem(KEY, (side = side === "right" ? "below" : "right"));
    place();
    onMoved();
  };
  place();
}
