// The server counts lines and columns from 1, in code points, in the text that it read. The editor counts
// UTF-16 units, in a text that may have been edited since.
import { ChangeSet } from "@codemirror/state";

const ASTRAL = /[\u{10000}-\u{10ffff}]/gu;

export class Places {
  #changes;

  constructor(doc) {
    this.doc = doc;
    this.#changes = ChangeSet.empty(doc.length);
  }

  follow(changes) {
    this.#changes = this.#changes.compose(changes);
  }

  /** Where a place of the reading is in the editor now. */
  offsetOf({ line, column }) {
    const { from, text } = this.doc.line(Math.min(line, this.doc.lines));
    let units = (column ?? 1) - 1;
    for (const { index } of text.matchAll(ASTRAL)) if (index < units) units++;
    return this.#changes.mapPos(from + Math.min(units, text.length));
  }

  /** Where an offset of the editor was in the reading. `at` counts code points from the start of the text. */
  placeOf(offset) {
    const then = this.#changes.invertedDesc.mapPos(offset);
    const { number, from } = this.doc.lineAt(then);
    const points = (start) => then - start - (this.doc.sliceString(start, then).match(ASTRAL)?.length ?? 0);
    return { line: number, column: points(from) + 1, at: points(0) };
  }
}
