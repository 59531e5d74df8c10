// Unsaved edits, kept in this browser under the person and the form's address, which fixes what was edited.
import { h } from "../dom.js";

const PREFIX = "lab-edits:";

const read = (key) => JSON.parse(localStorage.getItem(key)) ?? {};
const valueOf = (field) => (field.type === "checkbox" ? field.checked : field.value);
const isKept = (field) => field.name && !["hidden", "file"].includes(field.type) && !("unkept" in field.dataset);

export function forgetSaved(name) {
  localStorage.removeItem(PREFIX + name);
}

export function keepEdits(form) {
  const owner = `${PREFIX}${form.dataset.owner}:`;
  const key = owner + form.getAttribute("action");
  const refused = "refused" in form.dataset; // its fields then hold the edits, and not what was edited
  const fields = [...form.elements].filter(isKept);
  const served = new Map(fields.map((field) => [field, valueOf(field)]));
  let atRisk = false;

  const restored = refused ? [] : restore(fields, read(key));
  if (restored.length) tell("Your unsaved edits are back.", key, () => location.reload());
  for (const other of Object.keys(localStorage)) {
    const address = other.slice(owner.length);
    if (other !== key && other.startsWith(owner) && address.split("?")[0] === location.pathname) {
      tell(["You have unsaved edits that began from another state. ", h("a", { href: address }, "Go on with them")], other);
    }
  }

  form.addEventListener("input", ({ target }) => {
    if (target.type === "file") atRisk = true;
    if (!served.has(target)) return;
    const edits = { ...read(key), [target.name]: valueOf(target) };
    if (!refused && valueOf(target) === served.get(target)) delete edits[target.name];
    try {
      if (Object.keys(edits).length) localStorage.setItem(key, JSON.stringify(edits));
      else localStorage.removeItem(key);
    } catch {
      atRisk = true;
    }
  });
  form.addEventListener("submit", () => (atRisk = false));
  addEventListener("beforeunload", (event) => atRisk && event.preventDefault());
}

function restore(fields, edits) {
  const edited = fields.filter((field) => field.name in edits && edits[field.name] !== valueOf(field));
  for (const field of edited) {
    field[field.type === "checkbox" ? "checked" : "value"] = edits[field.name];
    field.closest("details")?.setAttribute("open", "");
  }
  return edited;
}

function tell(words, key, discarded = () => {}) {
  const discard = h("button.button.small", { type: "button" }, "Discard them");
  const notice = h("p.notice", {}, ...[words].flat(), discard);
  discard.addEventListener("click", () => {
    if (!confirm("Discard these edits for good?")) return;
    localStorage.removeItem(key);
    notice.remove();
    discarded();
  });
  const place = document.getElementById("kept-edits");
  place.append(notice);
  place.hidden = false;
}
