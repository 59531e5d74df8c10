// Notices under the header: a refused submission, an idle sandbox, a full disk, a lost sign-in.
import { reporting } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { bytes, clock } from "../format.js";
import { recall, remember } from "../memory.js";
import { confirmRevert } from "./actions.js";
import { episode } from "./episode.js";

const DISK_WARNING = 0.8;

function showRefusal({ refusal }) {
  const banner = byId("refusal");
  banner.hidden = !episode.active || !refusal || recall("dismissed") === refusal.id;
  if (banner.hidden) return;
  setText(byId("refusal-summary"), refusal.summary);
  if (banner.dataset.files !== JSON.stringify(refusal.files)) {
    banner.dataset.files = JSON.stringify(refusal.files);
    fill(
      byId("refusal-files"),
      refusal.files.map((path) => h("li", {}, h("code", {}, path))),
    );
  }
  byId("refusal-revert").hidden = !refusal.files.length;
}

function showDisk({ disk_bytes: used, disk_limit: limit }) {
  byId("disk").hidden = !(episode.active && limit && used >= limit * DISK_WARNING);
  if (!byId("disk").hidden) setText(byId("disk-use"), `${bytes(used)} of its ${bytes(limit)}`);
}

function showReason({ reason, refusal }) {
  byId("reason").hidden = !episode.active || !reason || reason === refusal?.summary;
  setText(byId("reason"), reason);
}

export function showBanners() {
  const title = document.title;
  function showIdle() {
    const left = episode.status.idle_stop_in;
    byId("idle").hidden = left === null;
    if (left !== null) setText(byId("idle-left"), clock(left - episode.age));
    const wanted = left === null ? title : `Still there? ${title}`;
    if (document.title !== wanted) document.title = wanted;
  }
  setInterval(showIdle, 1000);
  for (const show of [showRefusal, showDisk, showReason, showIdle]) episode.on("status", show);
  episode.on("connection", () => (byId("signed-out").hidden = episode.connection !== "signed_out"));

  byId("refusal-dismiss").onclick = () => {
    remember("dismissed", episode.status.refusal.id);
    showRefusal(episode.status);
  };
  byId("refusal-revert").onclick = reporting(() => confirmRevert(episode.status.refusal.files));
}
