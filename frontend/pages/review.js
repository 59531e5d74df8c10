// The review screen.
import { wireKeys } from "../review/keys.js";
import { startScreen } from "../review/screen.js";
import { wireSplitters } from "../workbench/splitters.js";

wireSplitters();
wireKeys(startScreen());
