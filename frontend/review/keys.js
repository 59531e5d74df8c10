// A key presses the control that carries it as data-key, so a key does nothing where its control is absent.
import { byId } from "../dom.js";

const TYPING = "textarea, select, input:not([type=checkbox], [type=range])";

export function wireKeys({ materials, picker }) {
  addEventListener("click", ({ target }) => target.closest("[data-key='?']") && byId("keys").showModal());
  addEventListener("keydown", (event) => {
    // Safari ends a composition before the key that ends it arrives, and marks that key only by its code.
    if (event.isComposing || event.keyCode === 229 || event.defaultPrevented) return;
    if (event.ctrlKey || event.metaKey || event.altKey || byId("keys").open) return;
    const { key, target } = event;
    const run = (action) => {
      event.preventDefault();
      if (!event.repeat) action();
    };
    if (target.matches(TYPING)) {
      const ends = key === "Escape" || (key === "Enter" && !event.shiftKey && target.id === "reason");
      return ends && run(() => materials.focus());
    }
    if (picker?.takes(event)) return event.preventDefault();
    const isControl = target.matches("button, a, summary, input");
    if (event.repeat && isControl && key === "Enter") return event.preventDefault();
    const piece = document.querySelector("abc-piece:defined");
    if (key === " " && piece && !isControl) return run(() => piece.togglePlay());
    if (key.toLowerCase() === "r" && materials) return run(() => byId("reason").focus());
    if (key === "/" && materials?.hasDocuments) return run(() => materials.search());
    const control = document.querySelector(`[data-key="${CSS.escape(key.toLowerCase())}"]`);
    if (control) run(() => control.click());
  });
}
