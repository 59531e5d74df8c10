#!/bin/bash
# Process 1 of a sandbox: a new login shell whenever the last one ends. Arguments: CWD NAME=VALUE...
cwd=$1
shift
export "${@?}"
set -m
trap : INT QUIT TERM HUP
while :; do
    cd "$cwd" 2>/dev/null || cd / || exit
    /bin/bash -l
    stty sane 2>/dev/null
    printf '\033[?1047l\033[?25h\033[?1000l\033[0m\r\n[The shell ended. Here is a new one.]\r\n'
    sleep 0.3 || read -rt 5
done
