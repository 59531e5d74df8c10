// The workspace's documents: their list, their search and their previews.
import { get, ignoreRefusal, url } from "../api.js";
import { byId } from "../dom.js";
import { paced } from "../files/pacing.js";
import { wireUploads } from "../files/upload.js";
import { recall, remember } from "../memory.js";
import { episode } from "../workbench/episode.js";
import { DocumentList } from "./list.js";
import { DocumentSearch } from "./search.js";
import { Viewer } from "./viewer.js";

export function documentsPane() {
  let shown = false;
  let stamp; // of the open document, as the list had it when it was read

  const viewer = new Viewer(byId("document"), {
    open: (path, again) => get("documents/open/", again ? { path, again } : { path }),
    part: (path, key, part) => get("documents/part/", { path, key, part }),
    downloadUrl: (path) => url("download/", { path }),
  });
  const list = new DocumentList(byId("document-tree"), open);
  const search = new DocumentSearch({ onOpen: open, onLeave: () => list.focus() });

  function open(path, options = {}) {
    stamp = list.stampOf(path);
    list.markOpen(path);
    remember("document", path);
    return viewer.open(path, options);
  }

  const refresh = paced(async () => {
    if (!shown || !episode.active || document.hidden) return;
    try {
      const listing = await get("documents/");
      if (!shown) return;
      if (list.take(listing)) search.repeat();
    } catch (error) {
      ignoreRefusal(error);
      // The sandbox is frozen a moment before the page hears of it, and thaws a moment after.
      if (error.code === "not_active") refresh.soon();
      else if (shown) list.fail(error.message);
      return;
    }
    const path = viewer.path ?? recall("document");
    if (path && (list.stampOf(path) !== stamp || viewer.interrupted)) open(path, { again: true });
  });

  byId("refresh-documents").onclick = refresh.now;
  wireUploads(byId("documents"), {
    currentFolder: () => list.folder,
    onUploaded(path) {
      list.expandTo(path);
      refresh.now();
    },
  });
  episode.on("refused", refresh.now);
  episode.on("returned", refresh.soon);
  episode.on("connection", refresh.soon);
  addEventListener("focus", refresh.soon);
  document.addEventListener("visibilitychange", refresh.soon);
  const pane = byId("documents");
  pane.addEventListener("focusin", (event) => pane.contains(event.relatedTarget) || refresh.soon());
  pane.addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input")) return;
    event.preventDefault();
    search.focus();
  });

  return {
    refreshSoon: refresh.soon,
    focus: () => viewer.focus() || list.focus() || search.focus(),
    show() {
      shown = true;
      refresh.now();
    },
    hide() {
      shown = false;
      stamp = undefined;
      list.clear();
      search.clear();
      viewer.clear();
      byId("uploading-name").textContent = "";
    },
  };
}
