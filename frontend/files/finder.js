// Go to file: type part of a name, or a whole path from the root for a file outside the working folder.
import { get, ignoreRefusal } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { folderOf, nameOf } from "../format.js";
import { onShortcut } from "../workbench/keys.js";
import { oneAtATime } from "./pacing.js";

export function wireFinder(open) {
  const [dialog, input, list, note] = ["finder", "finder-query", "finder-results", "finder-note"].map(byId);
  let paths = [];
  let at = 0;
  let answered = null;
  let timer;

  function choose(path) {
    dialog.close();
    open(path);
  }

  function draw() {
    const option = (path, index) =>
      h(
        "li",
        { id: `found-${index}`, role: "option", "aria-selected": String(index === at), onclick: () => choose(path) },
        h("span", {}, nameOf(path)),
        h("span.muted.small.truncate", {}, folderOf(path)),
      );
    fill(list, paths.map(option));
    input.setAttribute("aria-activedescendant", paths.length ? `found-${at}` : "");
    list.children[at]?.scrollIntoView({ block: "nearest" });
  }

  const search = oneAtATime(async () => {
    const query = input.value.trim();
    if (query === answered || !dialog.open) return;
    let problem = "No file matches.";
    try {
      paths = query.startsWith("/") ? [query] : (await get("files/find/", { q: query })).paths;
    } catch (error) {
      ignoreRefusal(error);
      [paths, problem] = [[], error.message];
    }
    if (!dialog.open) return;
    [answered, at] = [query, 0];
    setText(note, paths.length ? "" : problem);
    draw();
  });

  input.oninput = () => {
    clearTimeout(timer);
    timer = setTimeout(search, 120);
  };
  input.addEventListener("keydown", async (event) => {
    if (event.isComposing) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step && paths.length) {
      event.preventDefault();
      at = (at + step + paths.length) % paths.length;
      draw();
    } else if (event.key === "Enter") {
      event.preventDefault();
      await search(); // a fast typist is ahead of the list
      if (dialog.open && paths.length) choose(paths[at]);
    }
  });
  dialog.addEventListener("click", (event) => event.target === dialog && dialog.close());
  dialog.onclose = () => fill(list);

  function show() {
    [input.value, answered, paths] = ["", null, []];
    setText(note, "");
    dialog.showModal();
    search();
  }
  onShortcut("p", show);
  byId("go-to-file").onclick = show;
}
