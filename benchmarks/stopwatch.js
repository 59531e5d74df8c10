// Runs in every page before its own scripts, and logs the time of each click and of what the benchmarks wait for.
const tell = (name) => console.log(name, Date.now());
const awaited = new Map([
  ["prompt", () => /#\s*$/.test(document.querySelector(".xterm-rows")?.textContent ?? "")],
  ["result", () => document.querySelector("#result h2")],
]);
addEventListener("click", () => tell("click"), { capture: true });
new MutationObserver(() => {
  for (const [name, isThere] of awaited) if (isThere() && awaited.delete(name)) tell(name);
}).observe(document, { childList: true, subtree: true, characterData: true });
