/*
 * The ways in which the benchmark runs a workload.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/cases.h"

#include <string.h>

#define RECORD "perf record -o /dev/null --no-buildid --no-bpf-event "
#define TOPDOWN                                                     \
    "perf stat -e cycles,{slots,topdown-retiring,topdown-bad-spec," \
    "topdown-fe-bound,topdown-be-bound}"

const Case cases[] = {
    [CASE_PLAIN] = {"plain", .plain = true, .scales = true},
    [CASE_IDLE] = {"idle", .scales = true},
    {"count", .perf = "perf stat -e instructions,branches", .scales = true},
    {"pebs", "icelake", RECORD "-e instructions:pp -c 100003", .scales = true},
    {"trace", "icelake", RECORD "-e intel_pt//", .scales = true},
    {"trace", "coresight armv9", RECORD "-e cs_etm//", .scales = true},
    {"model", "icelake", TOPDOWN, .scales = true},
    {"model", "coresight armv9", "perf stat -e cycles", .scales = true},
    {"spe", "armv9", RECORD "-e arm_spe//", .scales = true},
    {"brbe", "armv9", RECORD "-b -c 1000003", .scales = true},
    {"in-order", "icelake", TOPDOWN, .set = "in-order=on"},
    {"in-order", "coresight", "perf stat -e cycles", .set = "in-order=on"},
    {"detail", "icelake", "perf stat -e cycles,cycle_activity.stalls_mem_any"},
    {"libinsn-inline", "icelake coresight", .plugin = "libinsn.so,inline=on"},
    {"libinsn", "icelake coresight", .plugin = "libinsn.so"},
    {"libcache", "icelake coresight", .plugin = "libcache.so"},
    {"icount", "icelake coresight", .set = "icount=shift=0", .scales = true},
    {.name = NULL},
};

const Case typed_commands[] = {
    {.name = "perf stat"},
    {.name = "perf record"},
    {.name = "perf record -g"},
    {.name = "perf record -b", "icelake armv9"},
    {.name = "perf mem record", "icelake armv9"},
    {.name = NULL},
};

bool case_is_for(const Case *how, const char *board)
{
    return !how->boards || strstr(how->boards, board);
}
