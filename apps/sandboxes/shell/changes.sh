#!/bin/bash
# What has changed in the current folder, with or without git.
#   record                 note which files there are at the start
#   list                   every file
#   show SIZE TOTAL        describe the paths on standard input, with contents up to these sizes
#   since TIME MOST SIZE TOTAL   the number of files deleted or touched after TIME, then MOST of them described
# A description is three fields, each ending in NUL: the path, "KIND MODE SIZE", and base64 or "-".
export LC_ALL=C
start=/var/lib/mimo-console/files

# The arguments are further tests for find. Git names a submodule only as a folder, which find then enters.
list() {
    if [ -e .git ] && git rev-parse --git-dir >/dev/null 2>&1; then
        git ls-files -z --cached --others --exclude-standard -x __pycache__ -x .pytest_cache | sed -z 's|^|./|'
    else
        printf '.\0'
    fi | TESTS="$*" xargs -0r bash -c "$walk" walk 2>/dev/null | sed -z 's|^\./||'
}
# shellcheck disable=SC2016
walk='find "$@" \( -name .git -o -name __pycache__ -o -name .pytest_cache -o -name node_modules \) -prune \
    -o ! -type d $TESTS -print0'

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

# Edits come first, then deletions, then new files, so that generated files cannot crowd the fix out.
touched() {
    local path
    local -A new=()
    # No program can set a change time back, as it can a modification time.
    while IFS= read -rd '' path; do new["./$path"]=1; done < <(list -newerct "@$1")
    local deleted=()
    while IFS= read -rd '' path; do
        if [ "${new["./$path"]}" = 1 ]; then
            new["./$path"]=0
            printf '%s\0' "$path"
        elif [ ! -e "./$path" ] && [ ! -L "./$path" ]; then
            deleted+=("$path")
        fi
    done <"$start"
    for path in "${deleted[@]}"; do printf '%s\0' "$path"; done
    for path in "${!new[@]}"; do
        [ "${new["$path"]}" = 0 ] || printf '%s\0' "${path#./}"
    done | sort -z
}

case $1 in
    record) mkdir -p "${start%/*}" && list | sort -zu >"$start" ;;
    list) list ;;
    show) show "$2" "$3" ;;
    since)
        paths=()
        while IFS= read -rd '' path; do paths+=("$path"); done < <(touched "$2")
        printf '%s\0' "${#paths[@]}"
        [ "${#paths[@]}" = 0 ] || printf '%s\0' "${paths[@]:0:$3}" | show "$4" "$5"
        ;;
esac
