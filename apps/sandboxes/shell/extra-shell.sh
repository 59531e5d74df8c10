#!/bin/bash
# Hang up terminal NUMBER's earlier shell, which the engine leaves running, then start one if given
# CWD, KEY and MARKS, as in main-shell.sh.
# /dev/shm is emptied by a restart and is no part of a snapshot.
record=/dev/shm/.terminal-$1
if [ -r "$record" ]; then
    kill -HUP "$(<"$record")" 2>/dev/null
    rm -f "$record"
fi
[ $# -gt 1 ] || exit 0
echo $$ >"$record"
cd "$2" 2>/dev/null || cd / || exit
ulimit -Sn hard # as in login.sh
login() { ENV=$1 exec /bin/bash --posix -l; }
login <(printf '__mimo_key=%s\n%s' "$3" "$4")
