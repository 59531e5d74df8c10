#!/bin/bash
# Leave the repository in the current folder with HEAD, its ancestors, and the branches and tags on them.
# It keeps what is wanted and drops the rest, since `git gc` gives up on broken refs and partial clones
# and spares whatever a keep-file, an alternate or a reflog holds.
set -euo pipefail
export GIT_NO_REPLACE_OBJECTS=1 GIT_REF_PARANOIA=0 LC_ALL=C
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

git config --system --add safe.directory "$(pwd -P)"
[ -e .git ] || git init -q
if ! git rev-parse -q --verify 'HEAD^{commit}' >/dev/null 2>&1; then
    git add -A
    head=$(git -c user.name=baseline -c user.email=baseline@localhost commit-tree -m Baseline "$(git write-tree)")
else
    head=$(git rev-parse 'HEAD^{commit}')
fi
branch=$(git symbolic-ref -q HEAD || true)
own=$(cd "$(git rev-parse --git-dir)" && pwd -P)
store=$own
if [ -f "$own/commondir" ]; then
    store=$(cd "$own" && cd "$(<commondir)" && pwd -P)
    echo "$head" >"$store/HEAD"
    rm -f "$store/index"
fi
rm -f "$store/info/grafts" "$store/info/refs"

git rev-list "$head" -- >"$work/ancestors"
{ git for-each-ref --format='%(objectname)^{commit} %(objectname) %(refname)' refs/heads refs/tags || true; } 2>/dev/null |
    git cat-file --batch-check='%(objectname) %(rest)' 2>/dev/null |
    awk -v branch="$branch" 'NR == FNR { wanted[$1]; next } $1 in wanted && $3 != branch { print $2, $3 }' \
        "$work/ancestors" - >"$work/refs"
case $branch in
    refs/heads/*) echo "$head $branch" >>"$work/refs" ;;
    *) git update-ref --no-deref HEAD "$head" ;;
esac

for remote in $(git remote); do
    git config --remove-section "remote.$remote" 2>/dev/null || true
done
{ git config --local --get-regexp '^branch\.' || true; } | sed -E 's/\.[^. ]+( .*)?$//' | sort -u |
    while read -r section; do git config --remove-section "$section" 2>/dev/null || true; done
git config --unset extensions.partialclone || true

for folder in "$store" "$own"; do
    find "$folder" -mindepth 1 -maxdepth 1 ! -name HEAD ! -name 'config*' ! -name index ! -name 'sharedindex.*' \
        ! -name objects ! -name refs ! -name reftable ! -name shallow ! -name info ! -name hooks ! -name modules \
        ! -name lfs ! -name description ! -name commondir ! -name gitdir ! -name worktrees -exec rm -rf {} +
done
[ ! -d "$store/worktrees" ] || find "$store/worktrees" -mindepth 1 -maxdepth 1 ! -path "$own" -exec rm -rf {} +
if [ -d "$store/reftable" ]; then
    git for-each-ref --format='delete %(refname)' | git update-ref --no-deref --stdin
    git reflog expire --expire=now --all
else
    rm -rf "$store/refs"
    mkdir -p "$store/refs/heads" "$store/refs/tags"
fi
awk '{ print "create", $2, $1 }' "$work/refs" |
    git -c core.logAllRefUpdates=false -c core.hooksPath=/dev/null update-ref --stdin

# An image with nothing to hide keeps its packs, which spares a copy of them in every snapshot.
partial=$(find "$store/objects" -name '*.promisor' | head -n 1)
if [ -z "$partial" ] && [ ! -e "$store/objects/info/alternates" ]; then
    reachable=$(git rev-list --objects --all --indexed-objects "$head" -- | wc -l)
    stored=$(git count-objects -v | awk '/^(count|in-pack|garbage):/ { sum += $2 } END { print sum }')
    [ "$reachable" != "$stored" ] || exit 0
fi
mkdir -p "$store/new-objects/pack" "$store/new-objects/info"
echo "$head" | git pack-objects -q --revs --all --indexed-objects --window=0 --delta-base-offset \
    ${partial:+--missing=allow-any} "$store/new-objects/pack/pack" >/dev/null
rm -rf "$store/objects"
mv "$store/new-objects" "$store/objects"
git cat-file -e "$head^{tree}"
