// A code editor in place of a textarea, which still holds what the form sends.
import { StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { h } from "../dom.js";
import { createState, loadLanguage } from "../files/codemirror.js";

export async function replace(textarea) {
  const parent = h("div.code-box");
  textarea.after(parent);
  const view = new EditorView({ parent, state: createState(textarea.dataset.code, textarea.value) });
  const label = textarea.labels[0];
  const copy = EditorView.updateListener.of((update) => {
    if (!update.docChanged) return;
    textarea.value = update.state.doc.toString();
    textarea.dispatchEvent(new Event("input", { bubbles: true }));
  });
  view.dispatch({ effects: StateEffect.appendConfig.of(copy) });
  textarea.hidden = true;
  label.addEventListener("click", () => view.focus());
  showError(view, textarea);
  const effects = await loadLanguage(textarea.dataset.code);
  if (effects) view.dispatch({ effects });
}

/** The form's first error takes the cursor, to the line that it names. */
function showError(view, textarea) {
  const error = textarea.form.querySelector(".errorlist");
  if (!textarea.closest(".field").contains(error)) return;
  const { doc } = view.state;
  const named = Number(error.textContent.match(/\b[Ll]ine (\d+)/)?.[1]) || 1;
  const anchor = doc.line(Math.min(named, doc.lines)).from;
  view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "nearest", yMargin: 60 }) });
  view.focus();
}
