// Lines and columns of an answer, counted as the server does: from 1, in code points.

/** The index of the last item that passes, in a list whose passing items come first. -1 if none does. */
export function lastWhere(items, passes) {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (passes(items[middle])) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function placesIn(text) {
  const starts = [0];
  let count = 0;
  for (const character of text) {
    count += 1;
    if (character === "\n") starts.push(count);
  }
  return {
    offsetOf: (line, column) => (starts[line - 1] ?? count) + column - 1,
    placeOf(offset) {
      const index = lastWhere(starts, (start) => start <= offset);
      return { line: index + 1, column: offset - starts[index] + 1 };
    },
  };
}
