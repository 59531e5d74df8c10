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
  const effects = await loadLanguage(textarea.dataset.code);
  if (effects) view.dispatch({ effects });
}
