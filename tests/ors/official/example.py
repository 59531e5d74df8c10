"""Run the first argument as a program, once for each of the others. The imports are paid for once."""

import sys

program, *command_lines = sys.argv[1:]
for line in command_lines:
    sys.argv = ["run.py", *line.split()]
    exec(program, {"__name__": "__main__"})
