// The page of one submission.
import { drawDiff } from "../diff.js";
import { byId } from "../dom.js";

drawDiff(byId("changes"), JSON.parse(byId("stored-changes").textContent));
