// The sandbox's files: tree, editor and live diff, kept in step with what happens in the terminal.
import { get, ignoreRefusal, reporting } from "../api.js";
import { drawCounts, drawDiff } from "../diff.js";
import { byId, fill, h } from "../dom.js";
import { inFolder } from "../format.js";
import { confirmRevert } from "../workbench/actions.js";
import { ask } from "../workbench/dialogs.js";
import { episode } from "../workbench/episode.js";
import { isAway } from "../workbench/presence.js";
import { Editor } from "./editor.js";
import { wireFinder } from "./finder.js";
import { paced } from "./pacing.js";
import { Tree } from "./tree.js";
import { wireUploads } from "./upload.js";

export function filesPane() {
  let looked = false;
  const refresh = paced(async () => {
    looked = true;
    if (!episode.active || document.hidden) return;
    await Promise.all([tree.refresh(), refreshChanges(), !isAway() && editor.buffers.refresh().catch(ignoreRefusal)]);
  });
  const open = reporting((path) => editor.open(path));
  const tree = new Tree({ onOpen: open });
  const editor = new Editor({ onSaved: refresh.now, onSelect: (path) => tree.markOpen(path) });

  function changeActions({ path, status }) {
    const button = (label, action) =>
      h("button.button.quiet.small", { "aria-label": `${label} ${path}`, onclick: action }, label);
    return [
      status !== "deleted" && button("Open", () => open(path)),
      button(
        "Revert",
        reporting(() => confirmRevert([path])),
      ),
    ];
  }

  async function refreshChanges() {
    try {
      const changes = await get("changes/");
      if (!episode.active) return;
      const count = changes.files.length + changes.more;
      drawDiff(byId("changes"), changes, changeActions);
      tree.markChanges(changes.files);
      editor.markChanges(count > 0 && [h("span.badge", {}, String(count)), drawCounts(changes.files)]);
    } catch (error) {
      ignoreRefusal(error);
      if (episode.active) fill(byId("changes"), h("p.empty", {}, error.message));
    }
  }

  function reveal(path) {
    tree.expandTo(path);
    refresh.now();
  }

  byId("new-file").onclick = reporting(async () => {
    const field = { label: "Path. Missing folders are created.", value: inFolder(tree.folder, "") };
    const path = (await ask({ title: "New file", field, choices: [{ label: "Create", primary: true }] }))?.value.trim();
    if (!path) return;
    await editor.buffers.create(path);
    editor.focus();
    reveal(path);
  });
  byId("refresh-files").onclick = refresh.now;
  wireFinder(
    reporting(async (path) => {
      await editor.open(path);
      if (!path.startsWith("/")) await tree.show(path);
    }),
  );
  wireUploads(byId("files"), { currentFolder: () => tree.folder, onUploaded: reveal });

  episode.on("reverted", refresh.now);
  episode.on("refused", refresh.now); // what was asked for during the grading went unanswered
  episode.on("returned", refresh.soon);
  episode.on("connection", refresh.soon);
  addEventListener("focus", refresh.soon);
  document.addEventListener("visibilitychange", refresh.soon);
  byId("files").addEventListener("focusin", (event) => byId("files").contains(event.relatedTarget) || refresh.soon());

  return {
    // The first look waits for the prompt to be drawn, which it would slow down.
    onOutput: () => (looked ? refresh.soon() : requestAnimationFrame(() => setTimeout(() => looked || refresh.now()))),
    focus: () => editor.focus(),
    show() {
      tree.setShown(true);
      editor.setShown(true);
      fill(byId("changes"), h("p.empty", {}, "Comparing the files…"));
      looked = false;
      refresh.soon();
    },
    hide() {
      tree.setShown(false);
      editor.setShown(false);
      fill(byId("changes"));
    },
    async unsaved() {
      const buffers = await editor.buffers.unsaved();
      return buffers.map((buffer) => ({ name: buffer.path, save: () => editor.save(buffer) }));
    },
  };
}
