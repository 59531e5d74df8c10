// Problems and wrong bars, marked in the editor.
import { forEachDiagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";

export const marking = lintGutter({ hoverTime: 150 });

const valueOf = (fraction) => fraction.split("/").reduce((above, below) => above / below);

/** A first or last bar may be short. The gate lets it be long too, but nobody means that. */
function faultOf({ fit, length, full }) {
  if (fit === "edge") return valueOf(length) > valueOf(full) ? "long" : null;
  return fit === "full" ? null : fit;
}

function ofProblems(problems, places, doc) {
  return problems.map((problem) => {
    const from = places.offsetOf(problem);
    const character = [...doc.sliceString(from, from + 2)][0] ?? "\n";
    const to = character === "\n" ? from : from + character.length;
    return { from, to, severity: "error", message: problem.message };
  });
}

function ofBars(grid, places) {
  const marks = new Map(); // a bar that is repeated is written once
  for (const voice of grid) {
    for (const [index, bar] of voice.bars.entries()) {
      const fault = faultOf(bar);
      if (!fault) continue;
      const from = places.offsetOf(bar);
      const to = Math.max(from, places.offsetOf({ line: bar.end_line, column: bar.end_column }));
      const message = bar.full.includes("/")
        ? `Bar ${index + 1} is too ${fault}: it holds ${bar.length}, and the meter asks for ${bar.full}.`
        : `Bar ${index + 1} has no meter to fill. Write an M: field in the header.`;
      if (!marks.has(from)) marks.set(from, { from, to, severity: "warning", markClass: "wrong-bar", message });
    }
  }
  return [...marks.values()];
}

/** With no report, takes the marks away. */
export function mark(view, report, places) {
  const marks = report ? [...ofProblems(report.problems, places, view.state.doc), ...ofBars(report.grid, places)] : [];
  view.dispatch(setDiagnostics(view.state, marks));
}

/** The message of the narrowest mark that the caret touches, or "". */
export function messageAt(state, offset) {
  let [narrowest, message] = [Infinity, ""];
  forEachDiagnostic(state, (found, from, to) => {
    if (from <= offset && offset <= to && to - from < narrowest) [narrowest, message] = [to - from, found.message];
  });
  return message;
}
