// Uploads, by the button or by dropping files on the tree or the editor.
import { postFiles, Refused, reporting } from "../api.js";
import { byId, setText } from "../dom.js";
import { inFolder } from "../format.js";
import { ask } from "../workbench/dialogs.js";

const LIMIT_MB = 100;

async function send(file, path, extra = {}) {
  const cancel = new AbortController();
  const bar = byId("uploading").querySelector("progress");
  setText(byId("uploading-name"), file.name);
  byId("uploading-cancel").onclick = () => cancel.abort();
  byId("uploading").hidden = false;
  bar.value = 0;
  try {
    await postFiles(
      "upload/",
      { path, ...extra, file },
      { signal: cancel.signal, onProgress: (part) => (bar.value = part) },
    );
  } finally {
    byId("uploading").hidden = true;
  }
}

async function upload(file, path) {
  if (file.size > LIMIT_MB * 2 ** 20) throw new Refused(`${file.name} is larger than the limit of ${LIMIT_MB} MB.`);
  try {
    await send(file, path);
  } catch (error) {
    if (error.code !== "changed") throw error;
    const choices = [{ label: "Replace", danger: true }];
    if (await ask({ title: "Replace this file?", text: "The sandbox already has:", items: [path], choices })) {
      await send(file, path, { overwrite: 1 });
    }
  }
}

export function wireUploads(zone, { currentFolder, onUploaded }) {
  const uploadAll = reporting(async (files, folder) => {
    for (const file of files) {
      await upload(file, inFolder(folder, file.name));
      onUploaded(inFolder(folder, file.name));
    }
  });

  const picker = byId("upload-picker");
  byId("upload").onclick = () => picker.click();
  picker.onchange = () => {
    uploadAll([...picker.files], currentFolder());
    picker.value = "";
  };

  // On the whole window: a file dropped beside the zone would otherwise replace the page.
  const hasFiles = (event) => event.dataTransfer.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!hasFiles(event)) return;
    event.preventDefault();
    zone.classList.add("dropping");
  });
  addEventListener("dragleave", () => zone.classList.remove("dropping"));
  addEventListener(
    "drop",
    reporting(async (event) => {
      if (!hasFiles(event)) return;
      event.preventDefault();
      zone.classList.remove("dropping");
      if ([...event.dataTransfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) {
        throw new Refused("A folder cannot be uploaded. Pack it into an archive, and unpack that in the terminal.");
      }
      await uploadAll([...event.dataTransfer.files], event.target.closest("[data-folder]")?.dataset.folder ?? "");
    }),
  );
}
