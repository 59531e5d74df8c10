// The reason and the quotation. Until their vote is saved they outlive a skip, Back and a reload.
import { byId, setText } from "../dom.js";

const BETWEEN_QUOTES = "\n…\n";
const keyOf = (item) => `review:${byId("review").dataset.reviewer}:${item}`;
const fields = () => byId("ballot").elements;

function showQuote() {
  const { value } = fields().quote;
  byId("quoted").hidden = !value;
  setText(byId("quoted").querySelector("blockquote"), value);
}

function save() {
  const { reason, quote } = fields();
  showQuote();
  sessionStorage.setItem(keyOf(byId("ballot").dataset.item), JSON.stringify([reason.value, quote.value]));
}

export function restoreDraft() {
  const { reason, quote } = fields();
  const draft = JSON.parse(sessionStorage.getItem(keyOf(byId("ballot").dataset.item)));
  if (draft) [reason.value, quote.value] = draft;
  showQuote();
}

export function forgetDraft(item) {
  sessionStorage.removeItem(keyOf(item));
}

export function addQuote(passage) {
  const { quote } = fields();
  if (!quote.value.includes(passage)) quote.value += (quote.value && BETWEEN_QUOTES) + passage;
  save();
}

export function wireDraft(picker) {
  addEventListener("input", ({ target }) => target.id === "reason" && save());
  // A click would otherwise clear the selection that it is meant to quote.
  addEventListener("mousedown", (event) => event.target.closest("[data-key=q]") && event.preventDefault());
  addEventListener("click", ({ target }) => {
    if (target.closest("[data-key=q]")) picker.quote();
    if (!target.closest("[data-key=x]")) return;
    fields().quote.value = "";
    save();
  });
}
