#!/bin/bash
# Run a command line, or else the task's test command, as the grader does: in its folder, with its
# environment and time limit, and with no terminal.
cwd='' seconds='' tests='' logs='' launcher=() environment=()
# shellcheck source=/dev/null
. /.mimo-lab/settings

cd "$cwd" || exit
[ -z "$logs" ] || find "$logs" -mindepth 1 -delete
timeout --foreground -k 2 "$seconds" env -i "${environment[@]}" "${launcher[@]}" "${*:-$tests}" </dev/null 2>&1 | cat
status=${PIPESTATUS[0]}
if [ "$status" = 124 ] && [ $((SECONDS + 1)) -ge "${seconds%.*}" ]; then
    echo "[It did not finish within the limit of $seconds s.]"
elif [ -z "$logs" ]; then
    echo "[Exit code $status.]"
elif [ -f "$logs/reward.txt" ]; then
    echo "[Exit code $status. The reward file holds: $(head -c 200 "$logs/reward.txt")]"
else
    echo "[Exit code $status. There is no reward file.]"
fi
exit "$status"
