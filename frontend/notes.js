// The solver's notes, which save themselves. The browser keeps a copy until the server has them.
import { ignoreRefusal, post } from "./api.js";
import { byId, setText } from "./dom.js";
import { forget, recall, remember, watch } from "./memory.js";

const PAUSE_MS = 2500;

/** Returns a function that saves at once. */
export function keepNotes() {
  const [field, state] = [byId("notes"), byId("notes-state")];
  let saved = field.defaultValue; // one can type before this script has arrived
  let saving = Promise.resolve();
  let timer;

  async function send() {
    const notes = field.value;
    try {
      if (notes !== saved) await post("notes/", { notes });
    } catch (error) {
      ignoreRefusal(error);
      setText(state, `Not saved. ${error.message}`);
      return later();
    }
    saved = notes;
    if (recall("notes") === notes) forget("notes");
    if (state.textContent && field.value === notes) setText(state, "Saved");
  }
  function save() {
    clearTimeout(timer);
    return (saving = saving.then(send));
  }
  function later() {
    clearTimeout(timer);
    timer = setTimeout(save, PAUSE_MS);
  }
  function typed() {
    remember("notes", field.value);
    setText(state, "Saving…");
    later();
  }

  field.addEventListener("input", typed);
  field.addEventListener("blur", save);
  watch("notes", (notes) => (saved = field.value = notes));
  if (field.value !== saved) typed();
  else field.value = recall("notes") ?? saved;
  save();
  return save;
}
