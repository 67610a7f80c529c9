# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Bash completion for perfboard. The words come from the program itself.

_perfboard() {
    local program=$1 word=$2 before=$3 subcommand=${COMP_WORDS[1]} words="" home
    COMPREPLY=()
    [[ " ${COMP_WORDS[*]:0:COMP_CWORD} " == *" -- "* ]] && return
    if ((COMP_CWORD == 1)); then
        words="run exec shell test boards kernel perf --help --version"
    elif [[ $word == -* ]]; then
        words=$("$program" "$subcommand" --help | grep -oP '^  \K--[a-z-]+')
    elif [[ $before == --board || $before == boards ]]; then
        words=$("$program" boards | cut -d' ' -f1)
    elif [[ $before == --kernel || $before == --like ]]; then
        home=$(dirname "$(realpath "$(command -v "$program")")")
        words=$(grep -oP '^\[\K[^]]+' "$home/guest-kernel/kernels.ini")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _perfboard perfboard
