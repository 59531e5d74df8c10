// Showing a search's matches in a preview, without changing its elements.

/** The ranges that match in an element, even across its inner tags. */
export function matchesIn(element, pattern) {
  if (!pattern) return [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  const nodes = [];
  let text = "";
  while (walker.nextNode()) {
    nodes.push([walker.currentNode, text.length]);
    text += walker.currentNode.data;
  }
  let at = 0;
  const point = (offset, side) => {
    while (at + 1 < nodes.length && nodes[at + 1][1] <= offset - side) at++;
    return [nodes[at][0], offset - nodes[at][1]];
  };
  return [...text.replace(/\s/g, " ").matchAll(new RegExp(pattern, "gi"))].map((match) => {
    const range = new Range();
    range.setStart(...point(match.index, 0));
    range.setEnd(...point(match.index + match[0].length, 1));
    return range;
  });
}

/** Replaces the highlights, or with `more` adds to them. */
export function highlight(ranges, more = false) {
  if (!more) CSS.highlights.set("document-match", new Highlight());
  for (const range of ranges) CSS.highlights.get("document-match").add(range);
}

/** Scrolls only the scroller: scrollIntoView would also move the panes round it. */
export function centre(scroller, target) {
  const [outer, inner] = [scroller.getBoundingClientRect(), target.getBoundingClientRect()];
  scroller.scrollTop += inner.top - outer.top - Math.max(0, (outer.height - inner.height) / 2);
  if (inner.right > outer.right) scroller.scrollLeft += inner.left - outer.left - outer.width / 3;
}
