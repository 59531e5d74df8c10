#!/bin/bash
# The start-up file of a terminal's shell: the image's own login files, then hooks that mark each command in
# the output. episodes/terminals/marks.py describes the marks. `__mimo_key` is set in front of this text.
#
# A login shell takes no start-up file of ours, but in POSIX mode it reads $ENV in place of its own.
# The functions come before the image's files, whose aliases would otherwise be expanded in them.
# shellcheck disable=SC2016,SC2154,SC2179
set +o posix
shopt -u inherit_errexit shift_verbose 2>/dev/null
eval "exec ${ENV##*/}<&-"
unset ENV
[ "${HISTFILE-}" != ~/.sh_history ] || HISTFILE=~/.bash_history

__mimo_count=0 __mimo_ended=0 __mimo_entry='' __mimo_trap=''
__mimo_first='{ __mimo_end && :; } 2>/dev/null' __mimo_last='{ __mimo_prompt || :; } 2>/dev/null'
__mimo_ps0='${__mimo_key:0:0*++__mimo_count}$({ __mimo_begin && :; } 2>/dev/null)'
declare -A __mimo_initial=()

__mimo_mark() {
    local LC_ALL=C text='' field code character
    for field; do
        for code in 25 3B 07 09 0A 0D 18 1A 1B; do
            printf -v character %b "\\x$code"
            field=${field//"$character"/%$code}
        done
        text+="$field;"
    done
    printf '\033]133;%s%s;%s\a' "$text" "${#text}" "$__mimo_key" >/dev/tty
}

# With no process to spare, a fork would hold up the very `kill` that mends that.
__mimo_can_fork() {
    local folder used most
    for folder in /sys/fs/cgroup /sys/fs/cgroup/pids; do
        if read -r used <"$folder/pids.current" && read -r most <"$folder/pids.max"; then
            [ "$most" = max ] || ((most - used > 8))
            return
        fi
    done
    return 0
}

# Says so if the kernel has killed a program since the last call. The shell itself says only "Killed".
__mimo_memory() {
    local IFS=' ' before=${__mimo_kills-} counters=/sys/fs/cgroup/memory.events limit=/sys/fs/cgroup/memory.max name value
    [ -r $counters ] || counters=/sys/fs/cgroup/memory/memory.oom_control limit=/sys/fs/cgroup/memory/memory.limit_in_bytes
    [ -r $counters ] || return 0
    while read -r name value; do
        [ "$name" != oom_kill ] || __mimo_kills=$value
    done <$counters
    if [[ $before && $before != "$__mimo_kills" ]] && read -r value <$limit; then
        printf "[A program was killed for going past the sandbox's %s MB of memory.]\n" $((value >> 20)) >/dev/tty
    fi
}

__mimo_history() { HISTTIMEFORMAT='' builtin history 1; }

# What a fresh shell would lack to run the line $1: exported variables, and the others that the line names.
__mimo_variables() {
    local IFS=$'\n' __mimo_name __mimo_exported
    __mimo_exported=$'\n'$(compgen -e)$'\n'
    for __mimo_name in $(compgen -v); do
        case $__mimo_name in
            _ | __mimo_* | BASH* | HIST* | *RANDOM | *SECONDS | EPOCH* | LINENO | PIPESTATUS | FUNCNAME) continue ;;
            IFS | PWD | COLUMNS | LINES | PS[0-4] | PROMPT_COMMAND | SHELLOPTS) continue ;;
        esac
        [ "${__mimo_initial[$__mimo_name]-}" != "=${!__mimo_name-}" ] || continue
        if [[ $__mimo_name != OLDPWD && $__mimo_exported == *$'\n'$__mimo_name$'\n'* ]]; then
            printf 'export %s=%q\n' "$__mimo_name" "${!__mimo_name-}"
        elif [[ $1 =~ \$\{?$__mimo_name([^[:alnum:]_]|$) || $__mimo_name$1 == OLDPWD*'cd -'* ]]; then
            declare -p "$__mimo_name"
        fi
    done
}

# No prompt comes between commands that were pasted together, so each then tells how the one before it ended.
__mimo_begin() {
    local __mimo_status=$? __mimo_line
    __mimo_line=$(__mimo_history)
    [[ $__mimo_ended != $((__mimo_count - 1)) && ${PROMPT_COMMAND[*]-} == *__mimo_end* ]] || __mimo_status=''
    [ "$__mimo_line" != "$__mimo_entry" ] || __mimo_line=''
    __mimo_mark C "$__mimo_count" "$__mimo_status" "$PWD" "$(__mimo_variables "$__mimo_line")" "$__mimo_line"
}

__mimo_end() {
    local status=$? entry
    if ((__mimo_ended != __mimo_count)); then
        __mimo_ended=$__mimo_count __mimo_entry=''
        __mimo_mark D "$status" "$__mimo_count"
        __mimo_memory
    elif [[ $__mimo_entry && ($__mimo_trap || $status == 2) ]] && __mimo_can_fork; then
        entry=$(__mimo_history)
        [ "${entry:-none}" = "$__mimo_entry" ] || __mimo_mark E "$status" "$PWD" "$entry"
        __mimo_entry=''
    fi
    return "$status"
}

# History is the only place where the shell keeps a whole command, so it has to take every one.
__mimo_prompt() {
    local __mimo_name IFS=$'\n'
    unset HISTCONTROL HISTIGNORE
    [ "${HISTSIZE-}" != 0 ] || HISTSIZE=500
    shopt -s cmdhist promptvars
    # Only the first command of a prompt sees the status.
    [[ ${PROMPT_COMMAND-} == "$__mimo_first"* ]] || PROMPT_COMMAND=$__mimo_first$'\n'${PROMPT_COMMAND-}
    PS0=${PS0-} __mimo_entry=''
    PS0=${PS0//"$__mimo_ps0"/}
    if ! __mimo_can_fork || [[ $__mimo_trap && ! -o history ]]; then
        __mimo_mark U "$__mimo_count"
        return
    fi
    ((${#__mimo_initial[@]})) || for __mimo_name in $(compgen -v); do
        __mimo_initial[$__mimo_name]="=${!__mimo_name-}"
    done
    __mimo_entry=$(__mimo_history)
    __mimo_entry=${__mimo_entry:-none} __mimo_armed=$__mimo_trap
    [ -n "$__mimo_trap" ] || PS0+=$__mimo_ps0
    __mimo_mark A "$__mimo_count"
}

# Before bash 4.4 there is no PS0, but a trap runs before each simple command. A new entry in the history
# tells a typed one from those of the prompt and of completion.
__mimo_debug() {
    local __mimo_line
    if [ "$BASH_COMMAND" = __mimo_end ]; then
        __mimo_armed=''
    elif [ -z "${COMP_LINE-}" ] && __mimo_line=$(__mimo_history) && [ "${__mimo_line:-none}" != "$__mimo_entry" ]; then
        __mimo_armed='' __mimo_count=$((__mimo_count + 1))
        __mimo_begin
    fi
}

# shellcheck source=/dev/null
{
    [ ! -r /etc/profile ] || . /etc/profile
    for __mimo_file in ~/.bash_profile ~/.bash_login ~/.profile; do
        [ ! -r "$__mimo_file" ] || { . "$__mimo_file"; break; }
    done
}

__mimo_memory
__mimo_version=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1]))
# Older versions would double the newlines of a here-document. They join a command's lines with semicolons.
if ((__mimo_version >= 500)); then shopt -s lithist; else shopt -u lithist; fi
set -o history
export -n PROMPT_COMMAND PS0
PROMPT_COMMAND=$__mimo_first$'\n'${PROMPT_COMMAND-}
if ((__mimo_version >= 501)); then
    # As an element of its own, it outlasts a later `PROMPT_COMMAND=…`.
    PROMPT_COMMAND=("${PROMPT_COMMAND[@]}" "$__mimo_first; $__mimo_last")
else
    PROMPT_COMMAND+=$'\n'$__mimo_last
fi
if ((__mimo_version < 404)); then
    __mimo_trap=1
    # The last argument gives `$_` back.
    trap '{ [[ -z ${__mimo_armed-} ]] || __mimo_debug "$_"; } 2>/dev/null' DEBUG
fi
