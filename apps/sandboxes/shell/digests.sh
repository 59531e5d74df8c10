#!/bin/bash
# Lines as sha256sum prints them, and then the line "end".
#   of                            for the paths on standard input that are files
#   since TIME FOLDER NAMES TEST… for the files anywhere that pass find's TEST and were touched after TIME. A file
#                                 that FOLDER began with, that matches NAMES and that is gone has the digest "-"
set -o pipefail
export LC_ALL=C

digests() { timeout 20 xargs -0r sha256sum --; }

since() {
    local time=$1 folder=$2 names=$3 path spared=/tmp
    shift 3
    [[ $folder/ != /tmp/* ]] || spared=/proc
    # A layer holds every folder above a file that it changes, so an older folder need not be entered.
    timeout 20 find / -xdev -mindepth 1 \
        \( ! -newerct "@$time" -o -path "$spared" -o -name .git -o -name __pycache__ \) -prune \
        -o \( "$@" \) -xtype f -print0 | digests || return
    while IFS= read -rd '' path; do
        [[ -e $folder/$path || $path == *$'\n'* ]] || printf -- '-  %s\n' "${folder%/}/$path"
    done < <(grep -szE "$names" /var/lib/mimo-console/files)
}

of() {
    local path
    while IFS= read -rd '' path; do
        [ ! -f "$path" ] || printf '%s\0' "$path"
    done | digests
}

case $1 in
    since) since "${@:2}" ;;
    of) of ;;
esac && echo end
