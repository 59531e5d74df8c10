import { forgetSaved, keepEdits } from "../changing/kept.js";

const saved = document.querySelector("meta[name=saved-edits]");
if (saved) forgetSaved(saved.content);

const form = document.getElementById("edits");
if (form) {
  keepEdits(form);
  addEventListener("keydown", (event) => {
    if (event.key !== "s" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    form.requestSubmit();
  });
  const code = form.querySelectorAll("textarea[data-code]");
  if (code.length) code.forEach((await import("../changing/code.js")).replace);
  const error = form.querySelector(".errorlist");
  const wanted = form.querySelector("[data-wanted]");
  (error ?? wanted)?.scrollIntoView({ block: "center" });
  const first = wanted?.querySelector("[name$=-method]").value === "rule" ? "weight" : "pass_anchor";
  (error ? form.querySelector("[aria-invalid=true]") : wanted?.querySelector(`[name$=-${first}]`))?.focus();
}
