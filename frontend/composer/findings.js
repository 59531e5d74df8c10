// What the live checks say: the factors of the reward that need no judge, and each finding with its place.
import { byId, fill, h } from "../dom.js";

const SHOWN = 200;
const MEANINGS = {
  Gate: "The ABC can be read, and has the right voices and bars. Otherwise the reward is 0",
  Substance: "Enough different bars and pitches, in the key. It multiplies the reward",
  Content: "How much of the checklist is met",
};

/** Problems first, then the checks in the order of the formula. */
function findingsOf({ problems, checks }) {
  const said = new Set(problems.map(({ line, column }) => `${line}:${column}`));
  // Two checks can fault the same bar in the same words.
  const told = new Set();
  const isNew = ({ line, column, message }) => told.size < told.add(`${line}:${column}:${message}`).size;
  const ofChecks = checks.flatMap(({ id, group, label, score, detail, findings }) => {
    const tone = score === null || score >= 1 ? "" : group === "gate" ? "bad" : "warn";
    const fresh = findings.filter(({ line, column }) => id !== "parses" || !said.has(`${line}:${column}`));
    return [...(tone ? [{ message: detail }] : []), ...fresh.filter(isNew)].map((finding) => ({ ...finding, label, tone }));
  });
  const fatal = problems.some((problem) => problem.fatal);
  return [...problems.map((problem) => ({ ...problem, label: "ABC", tone: "bad" })), ...(fatal ? [] : ofChecks)];
}

function factors({ gate, substance, content }) {
  // Rounded down, so that 1.00 means that nothing is missing.
  const rounded = (value) => (Math.floor(value * 100 + 1e-9) / 100).toFixed(2);
  const figure = (name, value) =>
    value !== null &&
    h(`span.badge.number.${value >= 1 ? "good" : "warn"}`, { title: MEANINGS[name] }, `${name} ${rounded(value)}`);
  return [
    h(`span.badge.${gate ? "good" : "bad"}`, { title: MEANINGS.Gate }, gate ? "Gate passes" : "Gate fails"),
    figure("Substance", substance),
    figure("Content", content),
  ];
}

export function findingsList({ onPick }) {
  const list = byId("findings");
  let placed = [];

  function row(finding) {
    const label = h(`span.badge${finding.tone && `.${finding.tone}`}`, {}, finding.label);
    const parts = [
      h("span.grow", {}, label, finding.message),
      finding.line && h("span.muted.number", {}, finding.bar ? `bar ${finding.bar}` : `line ${finding.line}`),
    ];
    return finding.line
      ? h("button.finding", { tabindex: -1, onclick: () => onPick(finding) }, parts)
      : h("p.finding", {}, parts);
  }

  list.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const buttons = [...list.querySelectorAll("button")];
    const next = step && buttons[buttons.indexOf(document.activeElement) + step];
    if (!next) return;
    event.preventDefault();
    next.focus();
  });

  return {
    /** Those that have a place. */
    placed: () => placed,
    /** `otherwise` is said in place of a report that is null. */
    show(report, otherwise) {
      const findings = report ? findingsOf(report) : [];
      const hadFocus = list.contains(document.activeElement);
      const note = report ? "The checks find nothing to mend. The judge reads the piece when you submit." : otherwise;
      const more = findings.length - SHOWN;
      placed = findings.filter((finding) => finding.line);
      fill(byId("factors"), report && factors(report));
      fill(
        list,
        findings.slice(0, SHOWN).map(row),
        more > 0 && h("p.note.muted", {}, `And ${more.toLocaleString("en")} more.`),
        !findings.length && h("p.note.muted", {}, note),
      );
      if (hadFocus) list.focus();
    },
  };
}
