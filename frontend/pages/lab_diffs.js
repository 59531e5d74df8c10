// Draws every list of changed files on a page of the lab. Each holds its own data.
import { drawDiff } from "../diff.js";

for (const container of document.querySelectorAll("[data-changes]")) {
  drawDiff(container, JSON.parse(container.querySelector("script").textContent));
}
