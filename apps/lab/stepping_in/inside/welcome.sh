#!/bin/bash
# Read once by each interactive shell, at its first prompt. It exports nothing.
unset PROMPT_COMMAND
# For editing a line with Chinese in it. Programs still see the grader's locale.
: "${LANG:=C.UTF-8}"
if [ -e /.mimo-lab/rule.py ]; then
    rule() { python3 -X utf8 /.mimo-lab/rule.py "$@"; }
else
    as-grader() { /bin/bash /.mimo-lab/as-grader.sh "$@"; }
fi
while IFS= read -r line; do history -s -- "$line"; done </.mimo-lab/history
unset line
