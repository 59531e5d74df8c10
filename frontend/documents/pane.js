// The workspace's documents: their list, their search and their previews.
import { byId } from "../dom.js";

export function documentsPane() {
  return { show() {}, hide() {}, refreshSoon() {}, focus: () => byId("document-query").focus() };
}
