// The workbench of code and terminal tasks: the shell, with files and terminals as its panes.
import { filesPane } from "../files/pane.js";
import { terminalsPane } from "../terminal/pane.js";
import { startWorkbench } from "../workbench/shell.js";

const files = filesPane();
const terminals = terminalsPane({ onOutput: files.onOutput, onLeave: files.focus });
startWorkbench([files, terminals]);
