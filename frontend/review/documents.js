// The submitted workspace, in the workbench's own list, search and viewer.
import { get, ignoreRefusal, url } from "../api.js";
import { DocumentList } from "../documents/list.js";
import { DocumentSearch } from "../documents/search.js";
import { Viewer } from "../documents/viewer.js";
import { byId } from "../dom.js";

export function submittedDocuments() {
  let base = null; // the address of the list that is shown

  const viewer = new Viewer(byId("document"), {
    open: async (path) => ({ outline: await get(`${base}part/`, { path }) }),
    part: (path, key, part) => get(`${base}part/`, { path, part }),
    downloadUrl: (path) => url(`${base}download/`, { path }),
  });
  const list = new DocumentList(byId("document-tree"), open);
  const find = (query) => get(`${base}search/`, query);
  const search = new DocumentSearch({ onOpen: open, onLeave: () => list.focus(), find });
  const focus = () => viewer.focus() || list.focus();
  let listed = false;

  function open(path, options) {
    list.markOpen(path);
    return viewer.open(path, options);
  }

  return {
    focus,
    search: () => search.focus(),
    async show(address) {
      if (listed) return void focus();
      base = address;
      list.fail("Loading…");
      try {
        const listing = await get(address);
        if (base !== address) return;
        listed = true;
        list.take(listing);
        if (document.activeElement === byId("documents")) focus();
      } catch (error) {
        ignoreRefusal(error);
        if (base === address) list.fail(`${error.message} Press D to try again.`);
      }
    },
    clear() {
      [base, listed] = [null, false];
      byId("document-query").value = "";
      byId("document-query").dispatchEvent(new Event("input"));
      list.markOpen(null);
      list.clear();
      viewer.clear();
    },
  };
}
