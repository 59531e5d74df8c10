// The voice, bar and beat at the caret.

/** `outline` is the server's, and `at` counts code points. Null where the caret is in no bar. */
export function barAt(outline, at) {
  const found = outline.flatMap((voice) =>
    voice.bars.filter((bar) => bar.at <= at && at <= bar.end).map((bar) => ({ voice, bar })),
  );
  // Where one bar ends and the next begins, the caret is in the next.
  return found.reduce((best, each) => (best && best.bar.at > each.bar.at ? best : each), null);
}

/** [offset, beat] of the note or rest that the caret is on or has just passed. */
export const beatAt = ({ beats }, at) => beats.findLast(([written]) => written <= at) ?? beats[0] ?? [at];

export function inWords({ voice, bar }, at) {
  const { numbers } = bar;
  const [first, last] = [numbers[0], numbers.at(-1)];
  const inARow = last - first === numbers.length - 1;
  const listed = inARow ? `${first}–${last}` : numbers.slice(0, 3).join(", ") + (numbers.length > 3 ? "…" : "");
  const [, beat] = beatAt(bar, at);
  const parts = [voice.name, first === last ? `bar ${first}` : `bars ${listed}`, beat && `beat ${beat}`];
  return parts.filter(Boolean).join(" · ");
}
