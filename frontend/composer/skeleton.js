// Puts the starter skeleton into the editor, as one step that Undo takes back.
import { isolateHistory } from "@codemirror/commands";
import { get } from "../api.js";
import { ask } from "../workbench/dialogs.js";

export async function insertSkeleton(view) {
  const { text, first_rest: at } = await get("skeleton/");
  const typed = view.state.doc.toString();
  if (typed.trim() && typed !== text) {
    const sure = await ask({
      title: "Replace your piece with the skeleton?",
      text: "Undo in the editor brings your text back, until you reload the page.",
      choices: [{ label: "Replace", danger: true }],
    });
    if (!sure) return;
  }
  view.dispatch({
    changes: { from: 0, to: view.state.doc.length, insert: text },
    selection: { anchor: [...text].slice(0, at).join("").length },
    annotations: isolateHistory.of("full"),
    scrollIntoView: true,
  });
  view.focus();
}
