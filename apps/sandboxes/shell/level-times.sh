#!/bin/bash
# Give all tracked files and their folders one modification time, since the times single out the files
# of the reference fix. It is the newest among them, so that a build that was stale stays stale.
set -euo pipefail
export LC_ALL=C
tracked() { git ls-files -z; }
newest=$({ tracked | xargs -0r stat -c %Y -- 2>/dev/null || true; } | sort -n | tail -n 1)
[ -n "$newest" ] || exit 0
{
    tracked
    tracked | sed -zn ':up; s|/[^/]*$||p; t up' | sort -zu
    printf '.\0'
} | xargs -0 touch -c -h -d "@$newest" --
# The index remembers the old times too.
git update-index -q --refresh >/dev/null || true
