// Unsaved text, kept in the browser so that a reload, a pause or a crash loses none of it.
import { toast } from "../dom.js";
import { forget, namesUnder, recall, remember } from "../memory.js";

const PREFIX = "draft:";
const waiting = new Map();
const tooLarge = new Set();
let timer;

export function flushDrafts() {
  for (const [path, buffer] of waiting) {
    if (remember(PREFIX + path, { text: buffer.text, digest: buffer.digest, crlf: buffer.crlf })) tooLarge.delete(path);
    else if (!tooLarge.has(path)) {
      tooLarge.add(path);
      forget(PREFIX + path); // an older draft would pass for the latest
      toast(`The browser has no room for a draft of ${path}. Save it before you leave this page.`);
    }
  }
  waiting.clear();
  timer = null;
}

export function keepDraft(buffer) {
  waiting.set(buffer.path, buffer);
  timer ??= setTimeout(flushDrafts, 500);
}

export function dropDraft(path) {
  waiting.delete(path);
  tooLarge.delete(path);
  forget(PREFIX + path);
}

export const draftOf = (path) => recall(PREFIX + path);
export const draftPaths = () => namesUnder(PREFIX);

addEventListener("pagehide", flushDrafts);
addEventListener("beforeunload", (event) => {
  flushDrafts();
  if (tooLarge.size) event.preventDefault();
});
