// The buttons that change the episode's state.
import { ignoreRefusal, reporting } from "../api.js";
import { ask } from "./dialogs.js";
import { episode } from "./episode.js";

const FINAL = "Your work is graded as it is now, and the episode ends.";

export async function confirmRevert(paths) {
  const sure = await ask({
    title: paths.length === 1 ? "Revert this file?" : "Revert these files?",
    text: "A file goes back to how it was when the task began, and one that you added is deleted. This cannot be undone.",
    items: paths,
    choices: [{ label: "Revert", danger: true }],
  });
  if (sure) await episode.revert(paths);
}

async function submit(panes, flush) {
  for (const pane of panes) if ((await pane.ready?.()) === false) return;
  const unsaved = (await Promise.all(panes.map((pane) => pane.unsaved?.() ?? []))).flat();
  const cautions = (await Promise.all(panes.map((pane) => pane.caution?.()))).filter(Boolean);
  const choice = await ask(
    unsaved.length
      ? {
          title: "Save before submitting?",
          text: "Only what is saved in the sandbox is graded. These have unsaved changes:",
          items: unsaved.map((work) => work.name),
          choices: [{ label: "Submit without saving" }, { label: "Save and submit", primary: true, save: true }],
        }
      : {
          title: "Submit for grading?",
          text: [...cautions, FINAL].join(" "),
          choices: [{ label: "Submit", primary: true }],
        },
  );
  if (!choice) return;
  if (choice.save) for (const work of unsaved) await work.save();
  await flush();
  await episode.act("submit/");
}

async function giveUp(flush) {
  const sure = await ask({
    title: "Give up?",
    text: document.querySelector("[data-sandbox]")
      ? "The episode ends without a grade and its sandbox is removed. Your changes, notes, timeline and terminal recording are kept."
      : "The episode ends without a grade. Your answer, notes and timeline are kept.",
    choices: [{ label: "Give up", danger: true }],
  });
  if (!sure) return;
  await flush();
  await episode.act("give-up/");
}

async function closeShell() {
  const sure = await ask({
    title: "Close the shell?",
    text: "Its sandbox is removed, with whatever you changed there. The submission and its grades stay as they are.",
    choices: [{ label: "Close the shell", danger: true }],
  });
  if (sure) await episode.act("give-up/");
}

async function restart(flush) {
  const sure = await ask({
    title: "Restart the sandbox?",
    text: "Every program in it is stopped, and you get a new shell. Your files are kept.",
    choices: [{ label: "Restart", danger: true }],
  });
  if (!sure) return;
  await flush();
  await episode.act("restart/");
}

export function wireActions(panes, saveNotes) {
  // What cannot be saved now stays in the browser as a draft.
  const flush = () => Promise.all([saveNotes(), ...panes.map((pane) => pane.flush?.().catch(ignoreRefusal))]);
  const actions = {
    pause: { states: ["active"], run: () => flush().then(() => episode.act("pause/")) },
    resume: { states: ["paused", "stopped"], run: () => episode.act("resume/") },
    present: { states: ["active", "paused"], run: () => episode.act("present/") },
    restart: { states: ["active"], run: () => restart(flush) },
    submit: { states: ["active"], run: () => submit(panes, flush) },
    // A restart shows the same cover as a first start, but then there is work to lose.
    cancel: { states: ["starting"], run: () => (episode.status.seconds ? giveUp(flush) : episode.act("give-up/")) },
    close: { states: ["starting", "active", "paused", "stopped"], run: closeShell },
    "give-up": { states: ["starting", "active", "paused", "stopped"], run: () => giveUp(flush) },
  };
  for (const button of document.querySelectorAll("[data-action]")) {
    const { states, run } = actions[button.dataset.action];
    episode.on("status", ({ state }) => (button.disabled = !states.includes(state)));
    // Busy and not disabled: a disabled button would lose the focus that its dialog gives back.
    button.addEventListener("click", async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      await reporting(run)().finally(() => (button.ariaBusy = null));
    });
  }
}
