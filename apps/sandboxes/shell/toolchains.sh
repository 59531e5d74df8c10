#!/bin/bash
# Flattening the images lost their environment. Give login shells back what their toolchains need.
set -eu
profile=/etc/profile.d/zz-mimo-console.sh
mkdir -p /etc/profile.d
: >"$profile"
grep -qs profile.d /etc/profile || echo ". $profile" >>/etc/profile

# Profiles may print, or start a program that would hold a pipe open, so the answer comes back in a file.
answer=$(mktemp)
trap 'rm -f "$answer"' EXIT
ask() {
    : >"$answer"
    /bin/bash -lc "$1 >$answer" >/dev/null 2>&1 </dev/null || true
    cat "$answer"
}
lacks() { [ -x "$2/$1" ] && [ -z "$(ask "command -v $1")" ]; }
add() { echo "export $1" >>"$profile"; }
holds_modules() { [ -n "$(find "$1" -mindepth 1 -maxdepth 1 ! -name cache 2>/dev/null | head -n 1)" ]; }

if lacks go /usr/local/go/bin; then
    add "PATH=\$PATH:/usr/local/go/bin"
fi
if [ -d /root/go/bin ]; then
    add "PATH=\$PATH:/root/go/bin"
fi
if lacks cargo /usr/local/cargo/bin; then
    add "PATH=\$PATH:/usr/local/cargo/bin CARGO_HOME=/usr/local/cargo RUSTUP_HOME=/usr/local/rustup"
fi
if lacks java /opt/java/openjdk/bin; then
    add "PATH=\$PATH:/opt/java/openjdk/bin JAVA_HOME=/opt/java/openjdk"
fi

if holds_modules /go/pkg/mod; then
    cache=$(ask 'go env GOMODCACHE')
    if [ -n "$cache" ]; then
        holds_modules "$cache" || add GOMODCACHE=/go/pkg/mod
    else
        # Before Go 1.15 the cache is always under GOPATH.
        path=$(ask 'go env GOPATH')
        holds_modules "${path%%:*}/pkg/mod" || add GOPATH=/go
    fi
fi
