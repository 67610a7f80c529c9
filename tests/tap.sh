# shellcheck shell=bash
# SPDX-License-Identifier: GPL-2.0-or-later
# What the tests in shell share: a scratch folder, and checks that report in TAP.

# shellcheck source=scripts/lib/upstream.sh
. "$(dirname "${BASH_SOURCE[0]}")/../scripts/lib/upstream.sh"

# shellcheck disable=SC2034
perfboard=$build/perfboard
scratch=$(mktemp -d)
chmod 755 "$scratch"
cd "$scratch" || exit
number=0

finish() {
    rm -rf "$scratch"
    echo "1..$number"
}
trap finish EXIT

# check NAME COMMAND...: a function stops at its first failure. The variable ONLY
# may hold a regular expression for the names to run.
check() {
    local status
    [[ $1 =~ ${ONLY:-.} ]] || return 0
    set +e
    (set -ex && "${@:2}") >"$scratch/log" 2>&1 </dev/null
    status=$?
    set -e
    if ((status == 0)); then
        echo "ok $((++number)) $1"
    else
        tail -n 60 "$scratch/log" | sed 's/^/# /'
        echo "not ok $((++number)) $1"
    fi
}

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1))
}

# prints PATTERN COMMAND...: it succeeds, and a line of its output matches.
prints() {
    "${@:2}" 2>&1 | tee "$scratch/output"
    grep -qE -- "$1" "$scratch/output"
}
