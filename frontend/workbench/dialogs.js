// Questions that need an answer before anything else happens.
import { h } from "../dom.js";

/**
 * Resolves to the chosen one of `choices`, or to null. With `field` ({label, value}) the choice also has the
 * typed `value`. Enter takes the primary choice, and cancels where there is none.
 */
export function ask({ title, text, items = [], field, choices }) {
  let chosen = null;
  const input = field && h("input.mono", { value: field.value, required: true, spellcheck: "false", autofocus: true });
  const button = (choice) =>
    h(
      `button.button${choice.primary ? ".primary" : ""}${choice.danger ? ".danger" : ""}`,
      { value: choices.indexOf(choice), autofocus: !field && choice.primary },
      choice.label,
    );
  const dialog = h(
    "dialog",
    { "aria-label": title },
    h(
      "form.stack",
      {
        method: "dialog",
        onsubmit: (event) => void (chosen = { ...choices[event.submitter.value], value: input?.value }),
      },
      h("h2", {}, title),
      text && h("p", {}, text),
      items.length > 0 &&
        h(
          "ul.paths",
          {},
          items.map((item) => h("li", {}, h("code", {}, item))),
        ),
      field && h("label.field", {}, field.label, input),
      h(
        "div.row.choices",
        {},
        h("button.button.quiet", { type: "button", onclick: () => dialog.close() }, "Cancel"),
        choices.map(button),
      ),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  input?.setSelectionRange(input.value.length, input.value.length);
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(chosen);
    };
  });
}
