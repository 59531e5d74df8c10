// Going from item to item without loading the page again: votes, skips, undo, and the browser's history.
import { Refused } from "../api.js";
import { byId, setText } from "../dom.js";
import { addQuote, forgetDraft, restoreDraft, wireDraft } from "./draft.js";
import { Materials } from "./materials.js";
import { fetchPage } from "./pages.js";
import { Picker } from "./picker.js";

// Longer than the gap of a double press, and shorter than anybody takes to read a question.
const UNSEEN_MS = 500;

export function startScreen() {
  const root = byId("review");
  const materials = byId("ballot") && new Materials();
  const picker = materials && new Picker(() => materials.panel, addQuote);
  let turn = 0;
  let waiting = false; // for the server, so the page still shows the item before

  function complain(message) {
    setText(byId("review-problem"), message);
    byId("review-problem").hidden = !message;
  }

  async function admit(page) {
    const mine = turn;
    waiting = false;
    if (materials) {
      picker.stop();
      restoreDraft();
      await materials.take(page.getElementById("evidence"));
    }
    await new Promise(requestAnimationFrame); // which does not come while the tab is hidden
    setTimeout(() => mine === turn && root.toggleAttribute("data-ready", true), UNSEEN_MS);
  }

  function show({ page, address }) {
    if (!materials || !page.getElementById("ballot")) return location.assign(address);
    if (address !== location.pathname + location.search) history.pushState(null, "", address);
    document.title = page.title;
    for (const part of root.querySelectorAll("[data-part]")) part.replaceWith(page.getElementById(part.id));
    setText(byId("review-said"), byId("question").textContent);
    admit(page);
  }

  function begin() {
    root.removeAttribute("data-ready");
    waiting = true;
    return ++turn;
  }

  async function send(form, button) {
    const mine = begin();
    const item = form.dataset.item;
    const body = new URLSearchParams(new FormData(form, button));
    const reason = byId("reason");
    reason?.toggleAttribute("readonly", true); // or what is typed meanwhile would be lost with the item
    try {
      const address = button.getAttribute("formaction") ?? form.action;
      const reply = await fetchPage(address, { method: "POST", body });
      if (item && body.has("choice")) forgetDraft(item);
      if (mine !== turn) return;
      complain("");
      show(reply);
    } catch (error) {
      if (!(error instanceof Refused)) throw error;
      reason?.removeAttribute("readonly");
      const failed = body.has("choice") ? "Your vote was not saved." : "The item was not skipped.";
      complain(`${failed} ${error.message} What you wrote is kept.`);
      if (mine !== turn) return;
      waiting = false;
      root.toggleAttribute("data-ready", true);
    }
  }

  async function revisit() {
    const mine = begin();
    const reply = await fetchPage(location.href).catch(() => null);
    if (mine !== turn) return;
    complain("");
    // Whatever went wrong, the page must not stay on one item under the address of another.
    if (materials && reply?.page.getElementById("ballot")) show(reply);
    else location.reload();
  }

  root.addEventListener("submit", (event) => {
    if (!event.target.closest("[data-part]")) return;
    event.preventDefault();
    // A slip is noticed at once, and undoing it needs no look at the new item.
    const undoes = !waiting && event.submitter?.value === "withdrawn";
    if (undoes || root.hasAttribute("data-ready")) send(event.target, event.submitter);
  });
  addEventListener("popstate", revisit);
  addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  if (materials) wireDraft(picker);
  admit(document);
  return { materials, picker };
}
