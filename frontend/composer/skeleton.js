// The starter skeleton, and the way through its empty bars.
import { isolateHistory } from "@codemirror/commands";
import { EditorView } from "@codemirror/view";
import { get } from "../api.js";
import { ask } from "../workbench/dialogs.js";

const EMPTY_BAR = /(?<=(?:^|[|\]]:?) *)z\d*(?= *:?\|)/gm;

/** Selects the next bar that is one rest, so that typing replaces it. */
export function selectEmptyBar(view) {
  const { to } = view.state.selection.main;
  const rests = [...view.state.doc.toString().matchAll(EMPTY_BAR)];
  const rest = rests.find(({ index }) => index >= to) ?? rests[0];
  if (!rest) return;
  const selection = { anchor: rest.index + rest[0].length, head: rest.index };
  view.dispatch({ selection, effects: EditorView.scrollIntoView(rest.index, { yMargin: 120 }) });
}

/** One step, which Undo takes back. */
export async function insertSkeleton(view) {
  const { text } = await get("skeleton/");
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
    selection: { anchor: 0 },
    annotations: isolateHistory.of("full"),
  });
  selectEmptyBar(view);
  view.focus();
}
