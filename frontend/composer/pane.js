// The editor, and everything that follows its text: the score, the marks, the findings and the grid.
import { EditorView, placeholder } from "@codemirror/view";
import { answerEditor } from "../answer/editor.js";
import { post, reporting } from "../api.js";
import { byId, setText } from "../dom.js";
import { barGrid } from "../music/grid.js";
import { pieceView } from "../music/piece.js";
import { unfold } from "../workbench/splitters.js";
import { barAt, beatAt, inWords } from "./caret.js";
import { findingsList } from "./findings.js";
import { abc } from "./language.js";
import { mark, marking, messageAt } from "./marks.js";
import { Places } from "./places.js";
import { reader } from "./reader.js";
import { insertSkeleton, selectEmptyBar } from "./skeleton.js";

const EMPTY = "There is no piece yet. Write one here, and then submit.";
const CONFLICT = ["The piece was changed in another tab while you were editing it here.", "Keep mine", "Load the other"];
const OFF = "Live checks are off. The score and playback still work, and everything is checked when you submit.";
const DOOMED = "The gate fails, so this piece will get a reward of 0. The findings say why.";
const WAITING = "Findings appear here as you write.";

export function composerPane({ onReport }) {
  const [toggle, holder] = [byId("live-checks"), byId("piece")];
  let view = null; // while the editor is in the page
  let latest = null; // {reading, places}

  const piece = pieceView(holder, { onPick: goTo });
  const grid = barGrid(byId("grid"), { onPick: goTo });
  const findings = findingsList({ onPick: goTo });
  const reads = reader({ textNow: () => view.state.doc.toString(), onReading, onFailure: sayStale });
  const editor = answerEditor({
    path: "piece.abc",
    route: "piece/",
    extensions: [
      abc,
      marking,
      EditorView.lineWrapping,
      placeholder("Write your piece here in ABC, or begin with the skeleton. It is saved as you type."),
      EditorView.updateListener.of(onUpdate),
    ],
    empty: EMPTY,
    choiceFor: (buffer) => (buffer?.conflict ? CONFLICT : []),
    focus,
    onDraw(buffer) {
      const appears = buffer && !view;
      view = buffer?.view ?? null;
      byId("skeleton").disabled = !view;
      byId("skeleton").classList.toggle("primary", view?.state.doc.length === 0);
      if (appears) reads.now();
    },
  });

  function focus() {
    unfold(byId("editor-text"));
    view?.focus();
  }

  function goTo(place) {
    if (!latest || !place?.line) return;
    const anchor = latest.places.offsetOf(place);
    focus();
    view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { yMargin: 60 }) });
  }

  function onUpdate({ docChanged, selectionSet, changes }) {
    if (!view) return;
    if (docChanged) {
      latest?.places.follow(changes);
      reads.soon();
    } else if (selectionSet) followCaret();
  }

  function followCaret() {
    if (!latest) return;
    const { head } = view.state.selection.main;
    const { at, ...place } = latest.places.placeOf(head);
    const found = barAt(latest.reading.outline, at);
    const message = messageAt(view.state, head);
    setText(byId("caret"), found ? inWords(found, at) : `Line ${place.line}`);
    setText(byId("caret-message"), (byId("caret-message").title = message));
    if (!found) return;
    const [written] = beatAt(found.bar, at);
    piece.reveal({ line: place.line, column: Math.max(1, place.column + written - at) });
    if (latest.reading.report) grid.reveal({ voice: found.voice.id, bar: found.bar.numbers[0] });
  }

  function sayStale(why) {
    byId("stale").hidden = !why;
    setText(byId("stale"), why && `The score and the checks are out of date. ${why}`);
  }

  function showReport(report) {
    findings.show(report, toggle.checked ? WAITING : OFF);
    grid.show(report?.grid ?? []);
    byId("grid").hidden = !report;
    onReport(report);
  }

  function onReading(reading) {
    latest = { reading, places: new Places(view.state.doc) };
    if (!toggle.ariaBusy) toggle.checked = reading.live_checks;
    sayStale("");
    mark(view, reading.report, latest.places);
    showReport(reading.report);
    piece.show(view.state.doc.toString(), reading.performance);
    followCaret();
  }

  toggle.onchange = reporting(async () => {
    const on = toggle.checked;
    toggle.ariaBusy = "true";
    reads.cancel();
    try {
      await post("live-checks/", { on });
    } catch (error) {
      toggle.checked = !on;
      throw error;
    } finally {
      toggle.ariaBusy = null;
      if (view) reads.now();
    }
  });
  // Two switches on their way at once could arrive in either order.
  toggle.onclick = (event) => void (toggle.ariaBusy && event.preventDefault());
  byId("skeleton").onclick = reporting(() => insertSkeleton(view));

  return {
    ...editor,
    togglePlay: () => piece.togglePlay(),
    nextEmptyBar() {
      focus();
      if (view) selectEmptyBar(view);
    },
    async caution() {
      if (toggle.checked) await reads.now();
      return latest?.places.doc === view?.state.doc && latest?.reading.report?.gate === false ? DOOMED : "";
    },
    stop: () => piece.stop(),
    /** To the next finding after the caret, or with -1 to the one before it, round the ends. */
    stepFinding(step) {
      if (!latest) return;
      const { head } = view.state.selection.main;
      const ahead = (finding) => step * (latest.places.offsetOf(finding) - head);
      const inOrder = findings.placed().toSorted((one, other) => ahead(one) - ahead(other));
      const next = inOrder.find((finding) => ahead(finding) > 0) ?? inOrder[0];
      goTo(next);
      if (next) setText(byId("caret-message"), next.message);
    },
    show() {
      byId("piece-panel").append(holder);
      editor.show();
    },
    hide() {
      reads.cancel();
      piece.stop();
      editor.hide();
      latest = null;
      showReport(null);
      holder.remove();
      for (const id of ["caret", "caret-message"]) setText(byId(id), "");
    },
  };
}
