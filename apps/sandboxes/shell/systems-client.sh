#!/bin/bash
# Give login shells the folder of `mcp_call`, and the image's own PATH, where its Python may be.
set -eu
profile=/etc/profile.d/zz-mimo-console.sh
mkdir -p /etc/profile.d
printf 'export PATH=%q:"$%s"\n' "$1:$PATH" PATH >"$profile"
grep -qs profile.d /etc/profile || echo ". $profile" >>/etc/profile
