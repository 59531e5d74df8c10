#!/bin/sh
# Builds a repository that gives its own fix away, in each way that the dataset's images are known to.
set -eu
export GIT_AUTHOR_NAME=Pinwheel GIT_AUTHOR_EMAIL=pinwheel@example.invalid
export GIT_COMMITTER_NAME=Pinwheel GIT_COMMITTER_EMAIL=pinwheel@example.invalid

on() {
    export GIT_AUTHOR_DATE="$1T09:00:00Z" GIT_COMMITTER_DATE="$1T09:00:00Z"
}

cd /testbed
printf '__pycache__/\n.pytest_cache/\n' > .gitignore
git init -q -b main

on 2025-01-13
git add .gitignore pinwheel/versions.py
git commit -q -m "Parse and order versions"
git tag -a v0.1.0 -m "Release 0.1.0"

on 2025-02-03
git add .
git commit -q -m "Match versions against ranges"
find . -path ./.git -prune -o -exec touch -d 2025-02-03T09:00:00Z {} +

# A branch, a remote-tracking ref and a tag, all packed.
on 2025-02-17
git checkout -q -b next
git apply /tmp/fix.patch
git commit -q -a -m "Keep pre-releases out of ranges that do not name them"
git tag -a v0.3.0 -m "Release 0.3.0"
git remote add origin https://example.invalid/pinwheel.git
git update-ref refs/remotes/origin/main next
git symbolic-ref refs/remotes/origin/HEAD refs/remotes/origin/main
git checkout -q main
git gc -q

# The stash, and a loose commit that nothing refers to.
git apply /tmp/fix.patch
git stash -q
git commit-tree -p main -m "Draft: keep pre-releases out of ranges" 'next^{tree}' > /dev/null

# Going back and forth has left the files of the fix newer than all the others.
