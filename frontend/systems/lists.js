// The list of tools and the history. Each is one stop for Tab, and the arrows move within it.
import { fill, h } from "../dom.js";
import { recall, remember } from "../memory.js";
import { dryRunOf, isDryRun } from "./effects.js";
import { textOf } from "./json.js";

const HISTORY_STEP = 200;
const stopsIn = (list) => [...list.querySelectorAll("summary, button")].filter((each) => each.checkVisibility());

export function wireArrows(list, field) {
  function move(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || event.isComposing) return;
    event.preventDefault();
    const stops = stopsIn(list);
    const next = stops[stops.indexOf(event.target) + step];
    (next ?? (step < 0 ? field : null))?.focus();
  }
  for (const element of [list, field]) element?.addEventListener("keydown", move);
}

function redraw(list, children) {
  const focused = list.contains(document.activeElement) && document.activeElement.dataset.key;
  fill(list, children);
  const stops = stopsIn(list);
  const first = stops.find((each) => each.ariaCurrent) ?? stops[0];
  if (first) first.tabIndex = 0;
  stops.find((each) => each.dataset.key === focused)?.focus();
}

const choice = (key, current, attributes, ...children) =>
  h("button.choice", { "data-key": key, "aria-current": current && "true", tabindex: -1, ...attributes }, children);

/** Tools that hold every word. Those that hold them in their names come first. */
export function drawTools(list, systems, query, current, onChoose) {
  const words = query.toLowerCase().match(/[^\s_.]+/g) ?? [];
  const holds = (...texts) => words.every((word) => texts.join(" ").toLowerCase().includes(word));
  const groups = systems.map(({ name: system, tools }) => {
    const named = tools.filter((tool) => holds(system, tool.name));
    const described = tools.filter(
      (tool) =>
        !named.includes(tool) && holds(system, tool.name, tool.doc, Object.keys(tool.input_schema.properties ?? {})),
    );
    return { system, named: named.length > 0, tools: [...named, ...described] };
  });
  const few = systems.flatMap((each) => each.tools).length <= 40;

  function drawGroup({ system, tools }) {
    const open = words.length > 0 || (recall(`system:${system}`) ?? (few || system === current?.system));
    const onclick = () => void (words.length || remember(`system:${system}`, !group.open));
    const row = (tool) =>
      choice(
        `${system}.${tool.name}`,
        system === current?.system && tool.name === current.tool,
        { title: `${tool.name}\n${tool.description ?? ""}`, onclick: () => onChoose({ system, tool: tool.name }) },
        h("span.grow.truncate", {}, tool.name),
        dryRunOf(tool)?.default === true && h("span.badge.warn", { title: "It writes nothing until dry_run is false" }, "dry run"),
      );
    const heading = [h("span.grow.truncate", {}, system), h("span.muted.number", {}, String(tools.length))];
    const summary = h("summary", { "data-key": system, tabindex: -1, title: system, onclick }, heading);
    const group = h("details", { open }, summary, tools.map(row));
    return group;
  }
  const found = groups.filter((group) => group.tools.length).sort((a, b) => b.named - a.named);
  const nothing = words.length ? "No tool matches." : "This task has no systems.";
  redraw(list, found.length ? found.map(drawGroup) : h("p.empty", {}, nothing));
}

export const brief = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name}: ${textOf(value)}`)
    .join(", ");

export function drawHistory(list, link, current, onChoose) {
  const calls = [...link.calls.values()].sort((a, b) => b.number - a.number);
  const most = Number(list.dataset.most ?? HISTORY_STEP);
  const row = (call) =>
    choice(
      call.number,
      call.number === current,
      { title: `${call.system}.${call.tool}`, onclick: () => void onChoose(call.number) },
      h("span.muted.number", {}, String(call.number)),
      h("span.grow.truncate", {}, call.tool),
      call.is_error && h("span.badge.bad", {}, "error"),
      !call.is_error && isDryRun(link.tool(call.system, call.tool), call.arguments) && h("span.badge.warn", {}, "dry run"),
      call.truncated && h("span.badge.warn", {}, "cut"),
      call.via !== "console" && h("span.badge", {}, call.via),
      h(
        "span.detail.truncate",
        {},
        [call.system, call.arguments ? brief(call.arguments) : "…"].filter(Boolean).join(" · "),
      ),
    );
  function showMore() {
    list.dataset.most = most + HISTORY_STEP;
    drawHistory(list, link, current, onChoose);
  }
  redraw(list, [
    calls.slice(0, most).map(row),
    calls.length > most && choice("more", false, { onclick: showMore }, "Show older calls"),
    !calls.length && h("p.empty", {}, "Calls appear here, those made with mcp_call in the terminal too."),
  ]);
}
