/*
 * What the benchmark runs, and the ways in which it runs it.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/cases.h"

#include <stddef.h>

const Workload workloads[WORKLOADS] = {
    [GZIP] = {"gzip", GZIP_INPUT " | gzip"},
    [INTERPRETER] = {"perl", "PERL_HASH_SEED=1 perl -e "
                             "'$h{$_ % 1000} += $_ for 1 .. $ARGV[0]' "
                             "$((work * 1200))"},
    [CHASE] = {"chase", "pointer-chase $((work * 5000))"},
    [STARTS] = {"starts", "for i in $(seq $(((work + 4) / 5))); do "
                          "/usr/bin/true; done"},
};

#define RECORD "perf record -o /dev/null --no-buildid --no-bpf-event "
#define TOPDOWN                                                     \
    "perf stat -e cycles,{slots,topdown-retiring,topdown-bad-spec," \
    "topdown-fe-bound,topdown-be-bound}"

const Case cases[] = {
    {"plain", .plain = true, .scales = true},
    {"idle", .perf = NULL},
    {"count", .perf = "perf stat -e instructions,branches", .scales = true},
    {"pebs", "icelake", .perf = RECORD "-e instructions:pp -c 100003"},
    {"model", "icelake", .perf = TOPDOWN},
    {"model", "coresight", .perf = "perf stat -e cycles"},
    {"model", "armv9", .perf = "perf stat -e cycles"},
    {"spe", "armv9", .perf = RECORD "-e arm_spe//"},
    {"brbe", "armv9", .perf = RECORD "-b -c 1000003"},
    {"in-order", "icelake", .perf = TOPDOWN, .set = "in-order=on"},
    {"in-order", "coresight", .perf = "perf stat -e cycles",
     .set = "in-order=on"},
    {"detail", "icelake",
     .perf = "perf stat -e cycles,cycle_activity.stalls_mem_any"},
    {"trace", "icelake", .perf = RECORD "-e intel_pt//", .scales = true},
    {"trace", "coresight", .perf = RECORD "-e cs_etm//", .scales = true},
    {"trace", "armv9", .perf = RECORD "-e cs_etm//", .scales = true},
    {"libinsn-inline", .plain = true, .plugin = "libinsn.so,inline=on"},
    {"libinsn", .plain = true, .plugin = "libinsn.so"},
    {"libcache", .plain = true, .plugin = "libcache.so"},
    {"icount", .plain = true, .set = "icount=shift=0", .scales = true},
    {.name = NULL},
};
