#!/bin/bash
# File access for the tools and the editor. Paths are absolute; files.py names the exit codes.
#   list FOLDER | read PATH LIMIT | digests PATH... | write PATH SIZE EXPECTED (a digest, "none" or "any")
export LC_ALL=C
MISSING=64 NOT_A_FILE=65 TOO_LARGE=66 CHANGED=67 NOT_A_FOLDER=68

digest() {
    local sum=none
    [ ! -f "$1" ] || sum=$(sha256sum <"$1")
    echo "${sum%% *}"
}

action=$1
shift
case $action in
    list)
        [ -e "$1" ] || exit $MISSING
        [ -d "$1" ] || exit $NOT_A_FOLDER
        find "$1/" -mindepth 1 -maxdepth 1 -printf '%Y %y %s %f\0' 2>/dev/null
        exit 0
        ;;
    read)
        [ -e "$1" ] || exit $MISSING
        [ -f "$1" ] || exit $NOT_A_FILE
        [ "$(stat -Lc %s "$1")" -le "$2" ] || exit $TOO_LARGE
        head -c "$(($2 + 1))" "$1"
        ;;
    digests)
        for path; do digest "$path"; done
        ;;
    write)
        # The target is touched only once all the bytes are here. It is then written in place,
        # which keeps its mode, its owner and any links to it.
        mkdir -p /tmp && draft=$(mktemp) || exit
        trap 'rm -f "$draft"' EXIT
        cat >"$draft" && [ "$(stat -c %s "$draft")" = "$2" ] || exit
        [ ! -e "$1" ] || [ -f "$1" ] || exit $NOT_A_FILE
        [ "$3" = any ] || [ "$3" = "$(digest "$1")" ] || exit $CHANGED
        mkdir -p "${1%/*}/" && cat "$draft" >"$1"
        ;;
esac
