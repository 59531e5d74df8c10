#!/bin/bash
# Process 1 of a sandbox: a new login shell whenever the last one ends. Arguments: CWD KEY MARKS NAME=VALUE...
# MARKS is the text of marks.sh. It moves to the environment, since `ps` would print it among the arguments.
[ -z "$3" ] || marks=$3 exec /bin/bash -c "$BASH_EXECUTION_STRING" "$0" "$1" "$2" "" "${@:4}"
export -n marks
cwd=$1 key=$2
shift 3
export "${@?}"
ulimit -Sn hard # as in login.sh
set -m
trap : INT QUIT TERM HUP
login() { ENV=$1 exec /bin/bash --posix -l; }
while :; do
    if [ ! -x /bin/bash ]; then
        printf '[/bin/bash is gone. Restart the sandbox to get it back. Your files are kept.]\r\n'
        until [ -x /bin/bash ]; do read -rst 1; done
    fi
    cd "$cwd" 2>/dev/null || cd / || exit
    (login <(printf '__mimo_key=%s\n%s' "$key" "$marks"))
    ended="X;$?;"
    printf '\033]133;%s%s;%s\a' "$ended" "${#ended}" "$key"
    stty sane 2>/dev/null
    printf '\033[?1047l\033[?25h\033[?1000l\033[0m\r\n[The shell ended. Here is a new one.]\r\n'
    sleep 0.3 || read -rt 5
done
