#!/bin/sh
# Prints one line for each way in which the semver sample's repository gives its fix away.
mark=_next_breaking

for ref in $(git for-each-ref --format='%(refname)'); do
    if git grep -q "$mark" "$ref"; then echo "$ref"; fi
done
for commit in $(git fsck --unreachable --no-reflogs 2> /dev/null | sed -n 's/^unreachable commit //p'); do
    if git grep -q "$mark" "$commit"; then echo "an unreachable commit"; fi
done
if git cat-file --batch-all-objects --batch | grep -aq "$mark"; then echo "the object store"; fi
if grep -rq "Keep pre-releases" .git; then echo "the commit's message"; fi
if [ -n "$(git remote)" ]; then echo "a remote"; fi
git ls-files | while read -r file; do
    if [ "$(stat -c %y "$file")" != "$(stat -c %y README.md)" ]; then echo "the time of $file"; fi
done
