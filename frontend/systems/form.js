// One tool: its description, and its arguments as fields or as JSON. What is typed is kept for each tool.
import { fill, h, setText } from "../dom.js";
import { recall, remember } from "../memory.js";
import { isDryRun, mayWrite } from "./effects.js";
import { own, textOf } from "./json.js";
import { argumentsFrom, argumentsIn, fieldsOf, Invalid, typedFor } from "./schema.js";
import { modeSwitch } from "./switch.js";

const INEXACT = "The form cannot hold these arguments exactly. Keep to JSON, or remove what the form has no place for.";

function control({ name, types, choices, usual, required }, value) {
  const shared = {
    name,
    id: `argument-${name}`,
    "aria-required": required && "true",
    "aria-describedby": `help-${name}`,
  };
  const fallback = usual === null ? "" : `default: ${textOf(usual) || '""'}`;
  if (choices) {
    const option = (each) =>
      h("option", { value: JSON.stringify(each), selected: JSON.stringify(each) === value }, textOf(each));
    return h(
      "select",
      shared,
      h("option", { value: "" }, `Not set${fallback && ` (${fallback})`}`),
      choices.map(option),
    );
  }
  const example = types.includes("array") ? "One item a line, or JSON" : types.includes("object") && '{"key": "value"}';
  const attributes = { rows: 1, spellcheck: "false", placeholder: fallback || example, "data-lines": Boolean(example) };
  return h("textarea", { ...shared, ...attributes }, value ?? "");
}

export class Form {
  #button = h("button.button.primary.small", { id: "call", onclick: (event) => this.#call(event) }, "Call");
  #problem = h("p.notice.error", { id: "call-problem", role: "alert", hidden: true });
  #dryRun = h("div.notice.row", { id: "dry-run", hidden: true });
  #inputs = h("div.arguments", {
    oninput: ({ target }) => this.#keep(target),
    onkeydown: (event) => this.#onKey(event),
  });
  #modes = modeSwitch("Arguments as", ["Form", "JSON"], (mode) => this.#switchTo(mode));
  #busy = false;

  constructor(holder, system, tool, onCall) {
    Object.assign(this, { system, tool, onCall, fields: fieldsOf(tool), key: `form:${system}.${tool.name}` });
    /** `json` is null while the fields are in use. */
    this.draft = recall(this.key) ?? { typed: {}, json: null };
    this.#button.onkeydown = (event) => !event.repeat;
    fill(
      holder,
      h(
        "div.pane-bar",
        {},
        h("h2.grow.truncate", { title: `${system}.${tool.name}` }, h("b", {}, tool.name), ` ${system}`),
        h("button.button.quiet.small", { onclick: () => this.load({}) }, "Clear"),
        this.#modes.element,
        this.#button,
      ),
      this.#dryRun,
      this.#problem,
      h(
        "div.tool-body",
        {},
        tool.description && h("p", {}, tool.description),
        this.#inputs,
        tool.doc && tool.doc.trim() !== tool.description && h("pre.docstring", {}, tool.doc),
      ),
    );
    this.#drawInputs();
  }

  focus() {
    (this.#inputs.querySelector("textarea, select") ?? this.#button).focus();
  }

  /** Fills in these arguments, as JSON if the fields cannot hold them. */
  load(values) {
    const typed = typedFor(this.fields, values);
    this.#take({ typed: typed ?? {}, json: typed ? null : JSON.stringify(values, null, 2) });
  }

  setBusy(busy) {
    this.#busy = busy;
    this.#button.ariaBusy = busy ? "true" : null;
    this.#drawEffect();
  }

  complain(message, field) {
    this.#problem.hidden = !message;
    setText(this.#problem, field ? `${field}: ${message}` : message);
    for (const each of this.#inputs.querySelectorAll("[name]")) {
      each.ariaInvalid = each.name === field ? "true" : null;
      if (each.name === field) each.focus();
    }
  }

  #values(options) {
    const { typed, json } = this.draft;
    return json === null ? argumentsFrom(this.fields, typed, options) : argumentsIn(json);
  }

  #attempt(work) {
    try {
      this.complain("");
      work();
    } catch (error) {
      if (!(error instanceof Invalid)) throw error;
      this.complain(error.message, error.field);
    }
  }

  #call(event) {
    this.#attempt(() => this.onCall(this.#values(), event));
  }

  #switchTo(mode) {
    if ((mode === "Form") === (this.draft.json === null)) return;
    this.#attempt(() => {
      const values = this.#values({ complete: false });
      if (mode === "JSON") return this.#take({ typed: {}, json: JSON.stringify(values, null, 2) });
      if (!typedFor(this.fields, values)) throw new Invalid(INEXACT);
      this.load(values);
    });
  }

  #setDryRun(dry) {
    if (this.draft.json !== null)
      return this.#attempt(() =>
        this.#take({ typed: {}, json: JSON.stringify({ ...this.#values(), dry_run: dry }, null, 2) }),
      );
    this.#take({ typed: { ...this.draft.typed, dry_run: String(dry) }, json: null });
  }

  #take(draft) {
    remember(this.key, (this.draft = draft));
    this.complain("");
    this.#drawInputs();
  }

  #keep({ name, value }) {
    if (name) this.draft.typed[name] = value;
    else this.draft.json = value;
    remember(this.key, this.draft);
    this.complain("");
    this.#drawEffect();
  }

  #onKey(event) {
    if (event.key !== "Enter" || event.isComposing || event.shiftKey) return;
    const held = event.ctrlKey || event.metaKey;
    if (!held && !event.target.matches("textarea:not([data-lines])")) return;
    event.preventDefault();
    // A stray Enter in a half-filled form must not write.
    if (held || !mayWrite(this.tool, this.#dryRunAlone())) this.#call(event);
    else this.#button.focus();
  }

  #drawInputs() {
    const { typed, json } = this.draft;
    const drawField = (field) =>
      h(
        "div.argument",
        {},
        h("label.mono", { for: `argument-${field.name}` }, field.name),
        h("span.muted.small", {}, field.typeName, field.required && h("b", {}, " · required")),
        control(field, own(typed, field.name)),
        h("p.muted.small", { id: `help-${field.name}` }, field.help),
      );
    const raw = { "aria-label": "Arguments as JSON", spellcheck: "false", "data-lines": true };
    const fields = this.fields.length ? this.fields.map(drawField) : h("p.muted", {}, "It takes no arguments.");
    fill(this.#inputs, json === null ? fields : h("textarea.raw", raw, json));
    this.#modes.show(json === null ? "Form" : "JSON");
    this.#drawEffect();
  }

  /** The arguments as far as `dry_run` goes, whatever is wrong in the other fields. Null if that is unreadable too. */
  #dryRunAlone() {
    const { typed, json } = this.draft;
    const fields = this.fields.filter((field) => field.name === "dry_run");
    try {
      return json === null ? argumentsFrom(fields, typed, { complete: false }) : argumentsIn(json);
    } catch {
      return null;
    }
  }

  #drawEffect() {
    const values = this.#dryRunAlone();
    const dry = isDryRun(this.tool, values);
    setText(
      this.#button,
      this.#busy ? "Calling…" : dry === null ? "Call" : dry ? "Call as a dry run" : "Call for real",
    );
    if (dry === null) return;
    this.#dryRun.hidden = false;
    this.#dryRun.classList.toggle("warning", dry);
    const why = `dry_run is ${dry}${"dry_run" in values ? "" : " by default"}`;
    const flip = () => (this.#setDryRun(!dry), this.#dryRun.querySelector("button").focus());
    fill(
      this.#dryRun,
      h(
        "span.grow",
        {},
        h("b", {}, dry ? "Dry run. " : "For real. "),
        `${why}, so ${dry ? "nothing is written" : "this call writes"}.`,
      ),
      h("button.button.small", { onclick: (event) => void (event.detail > 1 || flip()) }, `Set dry_run to ${!dry}`),
    );
  }
}
