// The editor of an answer that saves itself, with the notices of a conflict and of a failed save.
import { StateEffect } from "@codemirror/state";
import { byId, fill, setText } from "../dom.js";
import { FILES } from "../files/buffer.js";
import { paced } from "../files/pacing.js";
import { episode } from "../workbench/episode.js";
import { onShortcut } from "../workbench/keys.js";
import { isAway } from "../workbench/presence.js";
import { AnswerFile } from "./file.js";

function stateOf({ buffer, failure }) {
  if (buffer?.conflict) return "Conflict";
  if (!buffer) return "Loading…";
  if (buffer.dirty) return failure ? "Not saved" : "Saving…";
  return buffer.digest ? "Saved" : "";
}

/**
 * A pane of the shell. `choiceFor(buffer)` gives the question of a conflict and the labels of its two answers,
 * `empty` is said to whoever submits nothing, and `onDraw` gets the buffer, or null while there is none to show.
 */
export function answerEditor({ path, route = FILES, extensions, empty, choiceFor, focus, onDraw, onSaved = () => {} }) {
  const holder = byId("editor-text");
  const file = new AnswerFile({ path, route, onChange: draw, onSaved });
  const refresh = paced(() => !document.hidden && !isAway() && file.settle());
  const isBlank = () => !file.buffer?.text.trim();
  let [shown, configured, triedToSubmit] = [false, false, false];

  function draw() {
    const buffer = shown ? file.buffer : null;
    if (buffer && !configured) {
      configured = true;
      buffer.view.dispatch({ effects: StateEffect.appendConfig.of(extensions) });
    }
    const editor = buffer && !buffer.why ? buffer.view.dom : null;
    if (holder.firstChild !== editor) {
      fill(holder, editor);
      buffer?.restoreScroll();
    }
    setText(byId("answer-state"), (byId("answer-state").dataset.state = stateOf(file)));

    const [question = "", mine = "", theirs = ""] = choiceFor(buffer);
    byId("conflict").hidden = !question;
    byId("take-theirs").hidden = !theirs;
    setText(byId("conflict-text"), question);
    setText(byId("keep-mine"), mine);
    setText(byId("take-theirs"), theirs);

    triedToSubmit &&= isBlank() && !question;
    const kept = buffer?.dirty ? " Your text is kept in this browser, and is saved as soon as it can be." : "";
    const problem = file.failure ? file.failure + kept : triedToSubmit ? empty : "";
    byId("answer-problem").hidden = !problem;
    setText(byId("answer-problem"), problem);
    onDraw(buffer);
  }

  byId("keep-mine").onclick = () => file.keepMine().then(focus);
  byId("take-theirs").onclick = () => {
    file.buffer.take(file.buffer.conflict);
    focus();
  };
  onShortcut("s", file.settle);
  holder.addEventListener("focusin", refresh.now);
  holder.addEventListener("focusout", () => file.buffer?.dirty && file.settle());
  document.addEventListener("visibilitychange", () => (file.buffer?.dirty ? file.settle() : refresh.soon()));
  addEventListener("focus", refresh.soon);
  episode.on("returned", refresh.soon);
  episode.on("connection", refresh.soon);

  return {
    file,
    focus,
    refreshSoon: refresh.soon,
    flush: async () => file.buffer?.dirty && file.settle(),
    show() {
      shown = true;
      draw();
      file.settle();
    },
    hide() {
      shown = false;
      draw();
    },
    async ready() {
      await file.settle();
      file.adoptDraft();
      if (file.buffer?.dirty) await file.settle();
      const { buffer } = file;
      // A file that the editor cannot show is for the server to judge.
      if (buffer && !buffer.dirty && !buffer.conflict && !file.failure && (buffer.why || !isBlank())) return true;
      triedToSubmit = true;
      draw();
      focus();
      return false;
    },
  };
}
