// Each look at the sandbox runs a command in it, so looks are spaced out and never overlap.

/** Calls made during a run share one further run, and each resolves when a run that began after it ends. */
export function oneAtATime(work) {
  let running = Promise.resolve();
  let next = null;
  return () => {
    next ??= running.then(() => {
      next = null;
      return work();
    });
    const mine = next;
    running = mine.catch(() => {});
    return mine;
  };
}

const SETTLE_MS = 500;
const LONGEST_WAIT_MS = 10_000;

/**
 * `now()` runs the work. `soon()` runs it once calls have stopped for a moment, or have gone on for long.
 * Slow work is given twice its own time to rest, so a huge repository keeps its processors for the solver.
 */
export function paced(work) {
  let restUntil = 0;
  let firstCall = null;
  let timer;
  const now = oneAtATime(async () => {
    const began = performance.now();
    await work();
    restUntil = performance.now() + Math.min(2 * (performance.now() - began), LONGEST_WAIT_MS);
  });
  function fire() {
    const rest = restUntil - performance.now();
    if (rest > 0) return (timer = setTimeout(fire, rest));
    firstCall = null;
    now();
  }
  function soon() {
    firstCall ??= performance.now();
    if (performance.now() - firstCall > LONGEST_WAIT_MS) return;
    clearTimeout(timer);
    timer = setTimeout(fire, SETTLE_MS);
  }
  return { now, soon };
}
