#!/bin/bash
# SPDX-License-Identifier: GPL-2.0-or-later
# Usage: arm-perf.sh CASE [ARG...]
#
# The perf tool on the Arm boards, judged by the known lengths in workload.c.

set -euo pipefail

fail() {
    echo "$*" >&2
    exit 1
}

# Decode the branches into the file `branches`. perf must have no complaint.
decode() {
    perf script --itrace=be -F comm,ip,sym,symoff >branches 2>complaints
    [[ ! -s complaints ]] || fail "$(cat complaints)"
}

# expect_rounds COMM N ROUNDS: spinN ran for that long, under that name only.
expect_rounds() {
    local expected=$(($3 ? $3 - 1 : 0)) own all
    own=$(grep -cE "^ *$1 .* spin$2\+0x8$" branches || true)
    all=$(grep -cE " spin$2\+0x8$" branches || true)
    ((own == expected && all == expected)) ||
        fail "spin$2: $own branches by $1 and $all in all, not $expected"
}

defaults() {
    perf record -e cs_etm//u ls /
    perf script --itrace=b >branches
    grep -qE '^ +ls .* => .* __libc_start_main' branches ||
        fail "ls never reached __libc_start_main"
}

expect_four_workers() {
    local n
    decode
    for n in 0 1 2 3; do
        expect_rounds "worker$n" "$n" $(((n + 1) * 10000))
    done
}

# start_recording OPTION...: return once the trace is on.
start_recording() {
    mkfifo control ack
    perf record -e cs_etm//u "$@" --delay=-1 --control=fifo:control,ack &
    recorder=$!
    echo enable >control
    read -r _ <ack
}

stop_recording() {
    echo stop >control
    wait "$recorder"
}

threads() {
    perf record -e cs_etm//u -m,16M -- arm-workload threads
    expect_four_workers
}

# No exec may be traced: perf would decode what ran before it with the mappings
# from after it, and where they overlap, lose that CPU's trace until a sync.
system_wide() {
    local workload
    coproc CUED { exec arm-workload cued-threads; }
    workload=$CUED_PID
    read -r -u "${CUED[0]}" _
    # Output would wake init, whose program perf cannot read.
    start_recording -m,16M --all-cpus 2>messages
    echo >&"${CUED[1]}"
    wait "$workload"
    stop_recording || fail "$(cat messages)"
    expect_four_workers
}

# Arguments: the rounds in the trace of each worker. Each is known by its own
# function: with --per-thread, perf decodes all buffers as one thread's.
attach() {
    local line
    coproc PAIR { exec arm-workload pair; }
    read -r -u "${PAIR[0]}" line
    start_recording --per-thread --pid "$PAIR_PID"
    echo >&"${PAIR[1]}"
    read -r -u "${PAIR[0]}" line
    [[ $line == "done" ]]
    stop_recording
    echo >&"${PAIR[1]}"
    perf script --itrace=b -F comm,ip,sym,symoff >branches
    expect_rounds "worker[01]" 0 "$1"
    expect_rounds "worker[01]" 1 "$2"
}

# getppid, number 173, resumes the trace; getuid, number 174, pauses it.
pause_resume() {
    perf record --per-thread -e cs_etm/aux-action=start-paused/u \
        -e raw_syscalls:sys_enter/aux-action=resume/ --filter 'id == 173' \
        -e raw_syscalls:sys_enter/aux-action=pause/ --filter 'id == 174' \
        -- arm-workload phases
    decode
    expect_rounds arm-workload 0 0
    expect_rounds arm-workload 1 10000
    expect_rounds arm-workload 2 0
    expect_rounds arm-workload 3 10000
}

# The buffer is too small for the loop, and must hold the end of it. perf
# remarks on the parts that were overwritten.
snapshot() {
    local kept
    perf record --per-thread -e cs_etm//u -Se -m,32K -- arm-workload ratio
    perf script --itrace=b -F ip,sym,symoff >branches
    kept=$(grep -c ' three_to_one+0x10$' branches)
    ((kept > 10000 && kept < 199999)) || fail "$kept rounds are in the snapshot"
    grep -q ' three_to_one+0x14$' branches || fail "the loop's RET is missing"
}

# The loop's own branch is taken once a round, the other in 3 rounds of 4.
inject() {
    perf record -e cs_etm//u arm-workload ratio
    perf inject --itrace=i1000il64 --strip -i perf.data -o stacks.data
    perf script -i stacks.data -F brstacksym | tr -s ' ' '\n' | awk -F / '
        $1 == "three_to_one+0x4" { taken++ }
        $1 == "three_to_one+0x10" { rounds++ }
        END {
            ratio = taken / (rounds - taken)
            print taken " taken in " rounds " rounds: " ratio " to 1"
            exit !(rounds > 20000 && ratio > 2.9 && ratio < 3.1)
        }'
}

stat_defaults() {
    local event
    perf stat -x , -o counts arm-workload ratio
    cat counts
    for event in cycles instructions branches branch-misses; do
        grep -qE "^[1-9][0-9]*,,[a-z0-9_/-]*$event" counts ||
            fail "$event were not counted"
    done
    ! grep -q 'not supported' counts
}

# Its interrupt alone retires more than a period.
small_period() {
    perf record -e instructions -c 100 true
    perf script -F ip,dso >samples
    grep -q ld-linux samples || fail "the program has no sample"
}

record_defaults() {
    perf record -- sh -c 'for i in 1 2 3; do gzip -1 </usr/bin/gzip; done' >/dev/null
    perf report --stdio --sort comm | tee report
    grep -qE "^# Samples: .* of event '.*cycles" report || fail "cycles were not sampled"
    grep -qE '^ +([5-9][0-9]|100)\.[0-9]+% +gzip' report || fail "gzip is not on top"
}

"$@"
