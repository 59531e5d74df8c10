// The workbench of knowledge-work tasks: documents, systems and terminals, with the answer beside them.
import { answerPane } from "../answer/pane.js";
import { documentsPane } from "../documents/pane.js";
import { byId, h, setText } from "../dom.js";
import { systemsPane } from "../systems/pane.js";
import { terminalsPane } from "../terminal/pane.js";
import { onDigit } from "../workbench/keys.js";
import { wirePanels } from "../workbench/panels.js";
import { startWorkbench } from "../workbench/shell.js";

const callCount = h("span.badge", { title: "Calls so far", hidden: true });
const documents = documentsPane();
const answer = answerPane({ onSaved: () => documents.refreshSoon() });
const systems = systemsPane({
  onCount(count) {
    callCount.hidden = !count;
    setText(callCount, String(count));
  },
});
const terminals = terminalsPane({
  onOutput: () => [documents, answer].forEach((pane) => pane.refreshSoon()),
  onLeave: answer.focus,
});

const sources = [
  { id: "documents-panel", label: "Documents", focus: () => documents.focus() },
  { id: "systems-panel", label: "Systems", mark: callCount, focus: systems.focus },
  { id: "terminal-panel", label: "Terminal", focus: terminals.focus },
];
const panels = wirePanels(byId("source-tabs"), sources);
sources.forEach(({ id }, at) => onDigit(at + 1, () => panels.enter(id)));
onDigit(sources.length + 1, answer.focus);
startWorkbench([documents, systems, terminals, answer]);
