# shellcheck shell=bash
# The set-up that scripts/start and scripts/test share. It must run on macOS's bash 3.2, and without
# a network when there is nothing left to install. The caller sets ROOT.

VENV=$ROOT/.venv
PATH=$PATH:/usr/local/sbin:/usr/sbin:/sbin
ENGINE_SOCKET=/var/run/docker.sock
apt_updated=""

say() { printf '==> %s\n' "$*" >&2; }
die() { printf 'Error: %s\n' "$*" >&2; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }
is_root() { [ "$(id -u)" = 0 ]; }

as_root() {
    if is_root; then "$@"; else sudo "$@"; fi
}

# System packages

can_install() {
    have apt-get && { is_root || have sudo; }
}

update_package_lists() {
    [ -z "$apt_updated" ] || return 0
    apt_updated=yes
    # One unreachable source fails the update, though the others may have all that is needed.
    as_root apt-get -qq update >&2 || say "Some package lists could not be updated."
}

install_packages() {
    can_install || return 1
    say "Installing Debian packages: $*"
    update_package_lists
    as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 \
        install --yes --no-install-recommends --no-remove "$@" >/dev/null
}

# The engine

docker_is_there() {
    [ -n "${DOCKER_HOST:-}" ] || [ -S "$ENGINE_SOCKET" ] || [ -d /opt/docker-desktop ] ||
        [ "$(uname -s)" != Linux ] ||
        { have docker && docker context show 2>/dev/null | grep -qvx default; }
}

# The `docker` command is only a client, and proves nothing.
engine_packages() {
    if ! have dockerd; then
        echo docker.io ca-certificates
        if grep -qsx Y /sys/module/apparmor/parameters/enabled; then echo apparmor; fi
    fi
    bootstrap_packages
}

# These make the base image where no image registry can be reached.
bootstrap_packages() {
    have mmdebstrap || echo mmdebstrap debian-archive-keyring
    is_root || have newuidmap || echo uidmap
}

# Root starts a private engine later. Anybody else needs the system's, and the right to use it.
install_engine() {
    local packages answer
    packages=$(engine_packages | xargs)
    [ -n "$packages" ] || return 0
    case $packages in
        *docker.io*) can_install && say "No container engine was found. Debian runs docker.io as a system service." ;;
    esac
    # shellcheck disable=SC2086 # one word for each package
    if ! install_packages $packages; then
        say "Could not install: $packages. Code and terminal tasks need a container engine."
        return 0
    fi
    case $packages in *docker.io*) ;; *) return 0 ;; esac
    is_root && return 0
    [ -S "$ENGINE_SOCKET" ] || as_root service docker start >&2 || say "The Docker service did not start."
    if [ -t 0 ] && ! listed_in_docker_group; then
        read -r -p "Add $(id -un) to the docker group? The console needs it, and it is as good as root. [y/N] " answer
        case $answer in [yY]*) as_root usermod -aG docker "$(id -un)" ;; esac
    fi
}

listed_in_docker_group() { id -nG "$(id -un)" | tr ' ' '\n' | grep -qx docker; }

# A new group membership otherwise counts only from the next login.
restart_in_docker_group() {
    local command=exec word
    if is_root || ! have sg || ! listed_in_docker_group || id -nG | tr ' ' '\n' | grep -qx docker; then
        return 0
    fi
    for word in "$@"; do
        command="$command '$(printf %s "$word" | sed "s/'/'\\\\''/g")'"
    done
    exec sg docker -c "$command"
}

# Python and Node.js

find_python() {
    local name
    for name in python3 python3.14 python3.13 python3.12 python3.11; do
        if "$name" -c 'import sys, ensurepip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$name"
            return 0
        fi
    done
    return 1
}

venv_works() {
    # A virtual environment holds absolute paths, so it does not survive a move.
    [ "$(cat "$VENV/.place" 2>/dev/null || echo "$VENV")" = "$VENV" ] &&
        "$VENV/bin/python" -c 'import sys, pip; sys.exit(sys.version_info < (3, 11))' 2>/dev/null
}

bundle_is_current() {
    venv_works && "$VENV/bin/python" "$ROOT/scripts/bundle.py" --check
}

tool_packages() {
    venv_works || find_python >/dev/null || echo python3 python3-venv
    if ! bundle_is_current; then
        have node || echo nodejs
        have npm || echo npm
    fi
}

# The argument says whether system packages may be installed.
require_tools() {
    local packages
    packages=$(tool_packages | xargs)
    [ -n "$packages" ] || return 0
    # shellcheck disable=SC2086 # one word for each package
    [ "$1" = install ] && install_packages $packages && return 0
    die "The console needs Python 3.11 or later with venv, and Node.js 18 or later with npm. Missing: $packages.
On Debian: sudo apt-get install $packages
On macOS: brew install python node"
}

# The argument is "run", or "dev" to add the test tools.
prepare_venv() {
    local python stamp target=$ROOT
    if ! venv_works; then
        python=$(find_python) || die "Python 3.11 or later, with its venv module, is not on the PATH."
        say "Creating $VENV"
        "$python" -m venv --clear "$VENV"
    fi
    echo "$VENV" >"$VENV/.place"
    stamp=$(cat "$ROOT/pyproject.toml" "$ROOT/constraints.txt" | cksum)
    [ "$(cat "$VENV/.installed-$1" 2>/dev/null)" != "$stamp" ] || return 0
    [ "$1" = run ] || target="${ROOT}[dev]"
    say "Installing Python packages into $VENV"
    "$VENV/bin/python" -m pip install --quiet --disable-pip-version-check \
        --constraint "$ROOT/constraints.txt" --editable "$target" ||
        die "pip could not install the Python packages. Check the network and run this again."
    echo "$stamp" | tee "$VENV/.installed-$1" >"$VENV/.installed-run"
}

prepare_bundle() {
    "$VENV/bin/python" "$ROOT/scripts/bundle.py"
}
