#!/bin/bash
# Later commits in the git folders named on standard input, as "COUNT FOLDER" and a NUL.
# In the working folder's own repository that is any commit outside HEAD's ancestry. In another it is a descendant of
# that HEAD or, inside the working folder, of its own.
command -v git >/dev/null || exit 77
export GIT_NO_REPLACE_OBJECTS=1 GIT_NO_LAZY_FETCH=1
own=$(git -c safe.directory='*' rev-parse --absolute-git-dir 2>/dev/null)
head=$(git --git-dir="$own" rev-parse -q --verify HEAD 2>/dev/null)

while IFS= read -rd '' store; do
    start=$head
    only=(--ancestry-path)
    if [ "$store" = "$own" ]; then
        only=()
    elif [[ $store == "$PWD"/* && $store != */node_modules/* ]] && ! git --git-dir="$store" cat-file -e "$head"; then
        start=$(git --git-dir="$store" rev-parse -q --verify HEAD)
    fi
    git --git-dir="$store" cat-file -e "$start" || continue
    count=$(git --git-dir="$store" cat-file --batch-all-objects --batch-check='%(objecttype) %(objectname)' |
        sed -n 's/^commit //p' | git --git-dir="$store" rev-list --count "${only[@]}" "^$start" --stdin)
    [ "${count:-0}" = 0 ] || printf '%s %s\0' "$count" "$store"
done 2>/dev/null
