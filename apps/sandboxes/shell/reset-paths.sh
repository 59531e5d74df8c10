#!/bin/bash
# In the repository CWD, put each path on standard input (NUL-separated) back as TREE has it.
# One that TREE lacks is unstaged and deleted.
set -e
cd "$1"
export GIT_LITERAL_PATHSPECS=1
while IFS= read -r -d '' path; do
    if git cat-file -e "$2:$path" 2>/dev/null; then
        git -c core.hooksPath=/dev/null checkout -q "$2" -- "$path"
    else
        git -c core.hooksPath=/dev/null rm -q -r -f --cached --ignore-unmatch -- "$path"
        rm -rf -- "./$path"
    fi
done
