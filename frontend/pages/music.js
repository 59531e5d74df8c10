// The composer's workbench: the brief and its checklist, the editor, the score, and the live checks.
import { checklistPane } from "../composer/checklist.js";
import { composerPane } from "../composer/pane.js";
import { byId } from "../dom.js";
import { onDigit, onFunctionKey, onShortcut } from "../workbench/keys.js";
import { wirePanels } from "../workbench/panels.js";
import { startWorkbench } from "../workbench/shell.js";
import { unfold } from "../workbench/splitters.js";

const checklist = checklistPane();
const composer = composerPane({ onReport: checklist.tick });

wirePanels(byId("side-tabs"), [
  { id: "checklist-panel", label: "Checklist", focus: () => byId("checklist").focus() },
  { id: "notes-panel", label: "Notes", focus: () => byId("notes").focus() },
]);
const panels = wirePanels(byId("score-tabs"), [
  { id: "piece-panel", label: "Score", focus: () => byId("piece-panel").querySelector("button")?.focus() },
  { id: "reference-panel", label: "ABC reference", title: "F1", focus: () => byId("reference").focus() },
]);

// The caret stays where it is, so that one can read and type on.
function toggleReference() {
  const open = !byId("reference-panel").classList.contains("behind");
  unfold(byId(open ? "piece-panel" : "reference-panel"));
}

onFunctionKey("F1", toggleReference);
onFunctionKey("F2", composer.nextEmptyBar);
onFunctionKey("F8", (event) => composer.stepFinding(event.shiftKey ? -1 : 1));
onShortcut("enter", composer.togglePlay);
onShortcut(".", composer.stop);
onDigit(1, composer.focus);
onDigit(2, () => panels.enter("piece-panel"));
onDigit(3, () => byId("findings").focus());
startWorkbench([checklist, composer]);
