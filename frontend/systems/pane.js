// The task's systems: their tools, a form for one, its result, and the history of all calls.
import { get, ignoreRefusal } from "../api.js";
import { byId, fill, h, setText, toast } from "../dom.js";
import { recall, remember } from "../memory.js";
import { ask } from "../workbench/dialogs.js";
import { unfold } from "../workbench/splitters.js";
import { mayWrite } from "./effects.js";
import { Form } from "./form.js";
import { fingerprint, parseExact } from "./json.js";
import { Link } from "./link.js";
import { drawHistory, drawTools, wireArrows } from "./lists.js";
import { drawResult } from "./result.js";

const DOUBLE_PRESS_MS = 700;
const say = (holder, text, ...more) => fill(holder, h("p.empty", {}, text, ...more));

export function systemsPane({ onCount }) {
  const [query, tools, history, result] = ["tool-query", "tools", "history", "call-result"].map(byId);
  let [chosen, number] = [recall("tool"), recall("result")];
  let [shown, form, turn] = [false, null, 0];
  let last = { at: -Infinity };

  const link = new Link({
    onCatalogue: drawAll,
    onCalls: listCalls,
    onState: drawState,
    onCalled: showCall,
    onRefused: (error) => (form ? form.complain(error) : toast(error)),
  });

  function drawAll() {
    if (!shown) return;
    listTools();
    listCalls();
    drawForm();
    if (number) showCall(number);
    else say(result, "The result of a call appears here.");
  }

  function drawState() {
    byId("systems-problem").hidden = !link.problem;
    const waiting = link.pending && !link.live ? ` The call to ${link.pending.tool} is made once they answer.` : "";
    setText(byId("systems-problem"), link.problem && link.problem + waiting);
    result.ariaBusy = link.pending ? "true" : null;
    form?.setBusy(Boolean(link.pending));
  }

  function listTools() {
    if (link.systems) drawTools(tools, link.systems, query.value, chosen, choose);
    else say(tools, "Connecting…");
  }

  function listCalls() {
    onCount(link.calls.size);
    if (shown) drawHistory(history, link, number, showCall);
  }

  function drawForm() {
    const tool = chosen && link.tool(chosen.system, chosen.tool);
    const target = chosen;
    form = tool
      ? new Form(byId("tool"), chosen.system, tool, (values, event) => void call(target, values, event))
      : null;
    if (!form) say(byId("tool"), "Choose a tool from the list.");
    drawState();
  }

  function choose({ system, tool }, values) {
    remember("tool", (chosen = { system, tool }));
    listTools();
    drawForm();
    if (values) form.load(values);
    unfold(byId("tool"));
    form.focus();
  }

  async function showCall(wanted) {
    remember("result", (number = wanted));
    if (!shown) return;
    const mine = ++turn;
    listCalls();
    try {
      const made = await get(`calls/${wanted}/`, null, parseExact);
      if (mine !== turn) return;
      const hadFocus = result.contains(document.activeElement);
      drawResult(result, made, link.tool(made.system, made.tool), {
        onRepeat: (values, event) => call(made, values, event),
        onEdit: () => choose(made, made.arguments),
      });
      if (hadFocus) result.querySelector(".result-body").focus();
    } catch (error) {
      ignoreRefusal(error);
      const again = h("button.button.small", { onclick: () => showCall(wanted) }, "Show the result");
      if (mine === turn) say(result, `Call ${wanted} was made. ${error.message} `, again);
    }
  }

  /** A write made twice can fail a task, so neither a double click nor a second thought repeats one unasked. */
  async function call({ system, tool }, values, event) {
    const text = JSON.stringify(values);
    const [press, previous] = [{ what: `${system}.${tool} ${text}`, at: event.timeStamp }, last];
    last = press;
    const doubled = press.what === previous.what && press.at - previous.at < DOUBLE_PRESS_MS;
    if (event.detail > 1 || event.repeat || doubled) return;
    if (link.pending) return toast(`The call to ${link.pending.tool} has not been answered yet.`);

    // The history's numbers are rounded, so these are rounded alike.
    const wanted = fingerprint(JSON.parse(text));
    const same = (each) =>
      each.system === system && each.tool === tool && fingerprint(each.arguments ?? { text }) === wanted;
    const earlier = [...link.calls.values()].findLast((each) => !each.is_error && same(each));
    if (earlier && mayWrite(link.tool(system, tool), values)) {
      const sure = await ask({
        title: "Make the same call again?",
        text: `Call ${earlier.number} had the same arguments. If ${tool} writes, it will write a second time.`,
        choices: [{ label: "Call again", danger: true }],
      });
      if (!sure) return;
    }
    link.call(system, tool, text);
  }

  query.oninput = listTools;
  query.onkeydown = (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    tools.querySelector("details[open] button")?.click();
  };
  wireArrows(tools, query);
  wireArrows(history);

  return {
    focus() {
      unfold(query);
      query.focus();
      query.select();
    },
    show() {
      shown = true;
      drawAll();
    },
    hide() {
      [shown, form] = [false, null];
      turn++;
      for (const holder of [tools, history, result, byId("tool")]) fill(holder);
    },
    async ready() {
      if (!link.pending) return true;
      const text = `The call to ${link.pending.tool} has not been answered. What it writes may be missing from your work.`;
      return Boolean(
        await ask({ title: "A call is still running", text, choices: [{ label: "Go on", danger: true }] }),
      );
    },
  };
}
