// An answer as it was typed, read-only, with one stretch of it marked.
import { fill, h } from "../dom.js";
import { placesIn } from "./places.js";

export function sourceView(element, text, { onPick }) {
  const [characters, places] = [Array.from(text), placesIn(text)];
  const between = (from, to) => characters.slice(from, to).join("");
  fill(element, text);

  element.onclick = () => {
    const { isCollapsed, anchorNode, anchorOffset } = getSelection();
    if (!isCollapsed || !element.contains(anchorNode)) return;
    const before = new Range();
    before.setStart(element, 0);
    before.setEnd(anchorNode, anchorOffset);
    onPick(places.placeOf(Array.from(before.toString()).length));
  };

  return {
    reveal({ line, column, end_line: endLine, end_column: endColumn }) {
      const at = places.offsetOf(line, column);
      const word = between(at, at + 40).match(/^[^\s|]*/)[0];
      const end = endLine ? places.offsetOf(endLine, endColumn) : at + Math.max(1, Array.from(word).length);
      const mark = h("mark", {}, between(at, end));
      fill(element, between(0, at), mark, between(end));
      const top = mark.offsetTop - element.scrollTop;
      if (top < 0 || top + mark.offsetHeight > element.clientHeight) element.scrollTop = mark.offsetTop - element.clientHeight / 3;
    },
  };
}
