#!/bin/bash
# What has changed in the current folder, with or without git.
#   record                 note which files there are at the start
#   list                   every file
#   show SIZE TOTAL        describe the paths on standard input, with contents up to these sizes
#   since TIME MOST SIZE TOTAL   the number of files deleted or touched after TIME, then MOST of them described
# A description is three fields, each ending in NUL: the path, "KIND MODE SIZE", and base64 or "-".
export LC_ALL=C
start=/var/lib/mimo-console/files

list() {
    if [ -e .git ] && git rev-parse --git-dir >/dev/null 2>&1; then
        git ls-files -z --cached --others --exclude-standard -x __pycache__ -x .pytest_cache
    else
        find . \( -name .git -o -name __pycache__ -o -name .pytest_cache -o -name node_modules \) -prune \
            -o ! -type d -printf '%P\0'
    fi
}

show() {
    local most=$1 left=$2 path facts size
    while IFS= read -rd '' path; do
        facts=$(find "./$path" -maxdepth 0 ! -type d -printf '%y %m %s' 2>/dev/null)
        size=${facts##* }
        printf '%s\0%s\0' "$path" "$facts"
        if [ -L "./$path" ]; then
            readlink -n "./$path" | base64 -w0
        elif [ -f "./$path" ] && [ "${size:-0}" -le "$most" ] && [ "${size:-0}" -le "$left" ]; then
            left=$((left - size))
            head -c "$most" "./$path" | base64 -w0
        else
            printf -
        fi
        printf '\0'
    done
}

touched() {
    # No program can set a change time back, as it can a modification time.
    # shellcheck disable=SC2016
    list | sed -z 's|^|./|' |
        xargs -0r sh -c 'find "$@" -maxdepth 0 ! -type d -newerct "@$0" -print0' "$1" 2>/dev/null | sed -z 's|^\./||'
    while IFS= read -rd '' path; do
        [ -e "./$path" ] || [ -L "./$path" ] || printf '%s\0' "$path"
    done <"$start"
}

case $1 in
    record) mkdir -p "${start%/*}" && list >"$start" ;;
    list) list ;;
    show) show "$2" "$3" ;;
    since)
        paths=()
        while IFS= read -rd '' path; do paths+=("$path"); done < <(touched "$2" | sort -zu)
        printf '%s\0' "${#paths[@]}"
        [ "${#paths[@]}" = 0 ] || printf '%s\0' "${paths[@]:0:$3}" | show "$4" "$5"
        ;;
esac
