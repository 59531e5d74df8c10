// Has the server read the text once typing pauses. Only a reply about the text as it now is gets through.
import { ignoreRefusal, post } from "../api.js";
import { episode } from "../workbench/episode.js";

const PAUSE_MS = 300;
const RETRY_MS = 3000;

export function reader({ textNow, onReading, onFailure }) {
  let turn = 0;
  let timer;

  function cancel() {
    clearTimeout(timer);
    return ++turn;
  }
  function readIn(milliseconds) {
    cancel();
    timer = setTimeout(now, milliseconds);
  }
  async function now() {
    const mine = cancel();
    if (!episode.active) return readIn(RETRY_MS);
    try {
      const reading = await post("reading/", { text: textNow() });
      if (mine === turn) onReading(reading);
    } catch (error) {
      ignoreRefusal(error);
      if (mine !== turn) return;
      onFailure(error.message);
      if (error.code !== "too_large") readIn(RETRY_MS);
    }
  }
  return { now, soon: () => readIn(PAUSE_MS), cancel };
}
