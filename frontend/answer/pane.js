// The answer's editor and preview, with the solver's notes as a third tab.
import { EditorState, Prec, StateEffect } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { ignoreRefusal, post } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { paced } from "../files/pacing.js";
import { plural } from "../format.js";
import { episode } from "../workbench/episode.js";
import { onShortcut } from "../workbench/keys.js";
import { wirePanels } from "../workbench/panels.js";
import { isAway } from "../workbench/presence.js";
import { wireDock } from "./dock.js";
import { AnswerFile } from "./file.js";

const EMPTY = "There is no answer yet. Write your final response here, and then submit.";
const FOR_PROSE = [
  placeholder("Write your final response here, in Markdown. It is saved as you type."),
  Prec.highest(EditorState.languageData.of(() => [{ closeBrackets: { brackets: [] } }])),
  EditorView.contentAttributes.of({ spellcheck: "true" }),
];

function stateOf({ buffer, failure }) {
  if (buffer?.conflict) return "Conflict";
  if (!buffer) return "Loading…";
  if (buffer.dirty) return failure ? "Not saved" : "Saving…";
  return buffer.digest ? "Saved" : "";
}

/** The question and the labels of its two answers. */
function choiceFor(buffer) {
  if (buffer?.conflict?.digest === null)
    return ["answer.md was deleted in the sandbox.", "Save it again", "Start afresh"];
  if (buffer?.conflict)
    return ["answer.md changed in the sandbox while you were editing it.", "Keep mine", "Load the sandbox's"];
  if (buffer?.why)
    return [`${buffer.why} Mend it in the terminal, or replace it.`, "Replace it with the editor's text"];
  return [];
}

export function answerPane({ onSaved }) {
  const [holder, preview] = [byId("editor-text"), byId("answer-preview")];
  const file = new AnswerFile({ onChange: draw, onSaved });
  const refresh = paced(() => !document.hidden && !isAway() && file.settle());
  const isBlank = () => !file.buffer?.text.trim();
  let [shown, previewing, configured, triedToSubmit] = [false, false, false, false];
  let previewed = null;

  function draw() {
    const buffer = shown ? file.buffer : null;
    if (buffer && !configured) buffer.view.dispatch({ effects: StateEffect.appendConfig.of(FOR_PROSE) });
    configured ||= Boolean(buffer);
    const editor = buffer && !buffer.why ? buffer.view.dom : null;
    if (holder.firstChild !== editor) {
      fill(holder, editor);
      buffer?.restoreScroll();
    }
    setText(byId("answer-state"), (byId("answer-state").dataset.state = stateOf(file)));
    const length = buffer ? [...buffer.text].length : 0;
    setText(byId("answer-length"), length ? length.toLocaleString("en") : "");
    byId("answer-length").title = plural(length, "character");

    const [question = "", mine = "", theirs = ""] = choiceFor(buffer);
    byId("conflict").hidden = !question;
    byId("take-theirs").hidden = !theirs;
    setText(byId("conflict-text"), question);
    setText(byId("keep-mine"), mine);
    setText(byId("take-theirs"), theirs);

    triedToSubmit &&= isBlank() && !question;
    const kept = buffer?.dirty ? " Your text is kept in this browser, and is saved as soon as it can be." : "";
    const problem = file.failure ? file.failure + kept : triedToSubmit ? EMPTY : "";
    byId("answer-problem").hidden = !problem;
    setText(byId("answer-problem"), problem);
    drawPreview();
  }

  async function drawPreview() {
    const text = shown ? file.buffer?.text : null;
    if (!previewing || text == null || text === previewed) return;
    previewed = text;
    if (isBlank()) return fill(preview, h("p.muted", {}, "There is nothing to preview yet."));
    try {
      const { html } = await post("preview/", { text });
      if (previewed !== text) return;
      preview.innerHTML = html; // sanitised by the server
      for (const link of preview.querySelectorAll("a[href]")) link.target = "_blank";
    } catch (error) {
      ignoreRefusal(error);
      if (previewed !== text) return;
      previewed = null;
      fill(preview, h("p.muted", {}, error.message));
    }
  }

  const tabs = [
    { id: "write-panel", label: "answer.md", focus: () => file.buffer?.view.focus() },
    { id: "preview-panel", label: "Preview", focus: () => preview.focus() },
    { id: "notes-panel", label: "Notes", focus: () => byId("notes").focus() },
  ];
  const panels = wirePanels(byId("answer-tabs"), tabs, (id) => {
    previewing = id === "preview-panel";
    drawPreview();
  });
  const focus = () => panels.enter("write-panel");
  wireDock(() => {
    focus();
    file.buffer?.restoreScroll();
  });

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
      previewed = null;
      fill(preview);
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
