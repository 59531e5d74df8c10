// What the brief asks for, line by line. Like the brief, it is in the page only while the solver may work.
import { get, ignoreRefusal } from "../api.js";
import { byId, fill, h } from "../dom.js";

const RETRY_MS = 2000;
const SIGNS = {
  met: ["✓", "Met"],
  partly: ["◐", "Partly met"],
  unmet: ["✗", "Not met"],
  unmeasured: ["–", "No check measures this"],
  open: ["○", "Not checked"],
};

function stateOf(checks, report) {
  if (!report || report.problems.some((problem) => problem.fatal)) return "open";
  const scores = checks.map((check) => check.score).filter((score) => score !== null);
  if (!scores.length) return "unmeasured";
  const least = Math.min(...scores);
  return least >= 1 ? "met" : least > 0 ? "partly" : "unmet";
}

function row(line, report) {
  const checks = report?.checks.filter((check) => line.checks.includes(check.id)) ?? [];
  const state = stateOf(checks, report);
  const [sign, meaning] = SIGNS[state];
  const title = [`${meaning}.`, ...checks.map((check) => check.detail)].join("\n");
  return h(
    "li",
    { "data-field": line.field, "data-state": state, title },
    h("span.sign", { role: "img", "aria-label": meaning }, sign),
    h("span.muted", {}, line.label),
    h("span", {}, line.text, line.remark && h("span.source.muted", {}, line.remark)),
  );
}

export function checklistPane() {
  const list = byId("checklist");
  let [lines, report, turn] = [[], null, 0];
  const draw = () =>
    fill(
      list,
      lines.map((line) => row(line, report)),
    );

  async function load(mine) {
    if (mine !== turn) return;
    try {
      const reply = await get("checklist/");
      if (mine !== turn) return;
      lines = reply.lines;
      draw();
    } catch (error) {
      ignoreRefusal(error);
      if (mine === turn) fill(list, h("li.failure.muted", {}, error.message));
      setTimeout(load, RETRY_MS, mine);
    }
  }
  return {
    show: () => load(++turn),
    hide() {
      turn++;
      lines = [];
      draw();
    },
    tick(latest) {
      report = latest;
      if (lines.length) draw();
    },
  };
}
