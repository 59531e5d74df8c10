// The answer's editor and preview, with the solver's notes as a third tab.
import { EditorState, Prec } from "@codemirror/state";
import { EditorView, placeholder } from "@codemirror/view";
import { ignoreRefusal, post } from "../api.js";
import { byId, fill, h, setText } from "../dom.js";
import { plural } from "../format.js";
import { wirePanels } from "../workbench/panels.js";
import { wireDock } from "./dock.js";
import { answerEditor } from "./editor.js";

const EMPTY = "There is no answer yet. Write your final response here, and then submit.";
const FOR_PROSE = [
  placeholder("Write your final response here, in Markdown. It is saved as you type."),
  Prec.highest(EditorState.languageData.of(() => [{ closeBrackets: { brackets: [] } }])),
  EditorView.contentAttributes.of({ spellcheck: "true" }),
];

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
  const preview = byId("answer-preview");
  const focus = () => panels.enter("write-panel");
  const editor = answerEditor({
    path: "answer.md",
    extensions: FOR_PROSE,
    empty: EMPTY,
    choiceFor,
    focus,
    onDraw,
    onSaved,
  });
  const { file } = editor;
  let previewing = false;
  let [current, previewed] = [null, null];

  function onDraw(buffer) {
    current = buffer?.text ?? null;
    const length = [...(current ?? "")].length;
    setText(byId("answer-length"), length ? length.toLocaleString("en") : "");
    byId("answer-length").title = plural(length, "character");
    if (buffer) return drawPreview();
    previewed = null;
    fill(preview);
  }

  async function drawPreview() {
    const text = current;
    if (!previewing || text === null || text === previewed) return;
    previewed = text;
    if (!text.trim()) return fill(preview, h("p.muted", {}, "There is nothing to preview yet."));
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
  wireDock(() => {
    focus();
    file.buffer?.restoreScroll();
  });
  return editor;
}
