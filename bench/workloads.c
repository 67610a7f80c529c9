/*
 * The programs that the benchmark runs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "bench/workloads.h"

#define BINARIES(bytes, file)                                     \
    "cat /usr/bin/bash /usr/bin/python3 /usr/bin/perl | head -c " \
    "$((work * " bytes ")) >" file

const Workload workloads[WORKLOADS] = {
    [GZIP] = {"gzip", "gzip -c bytes", BINARIES("5000", "bytes"), true},
    {"perl", "perl -e '$h{$_ % 1000} += $_ for 1 .. $ARGV[0]' "
             "$((work * 1200))"},
    {"chase", "pointer-chase $((work * 5000))"},
    {"starts", "sh -c 'for i in $(seq $0); do /usr/bin/true; done' "
               "$(((work + 4) / 5))"},
    {"python",
     "python3 -S -c \"sum(len(str(i)) for i in range($work * 1000))\"",
     .is_typed = true},
    {"sort", "sort --parallel=1 lines",
     "awk -v n=$((work * 400)) 'BEGIN { srand(1); while (n--) print rand() }' "
     ">lines",
     true},
    {"sqlite",
     "sqlite3 :memory: \"create table t as with recursive n(i) as (select 1 "
     "union all select i + 1 from n where i < $work * 100) select i, "
     "i * 7919 % 1000 as k from n; create index by_k on t(k); "
     "select k, sum(i) from t group by k\""},
    {"gcc", "gcc -O1 -S -o - sums.c",
     "for i in $(seq $(((work + 19) / 20))); do echo \"int f$i(int *v, int n) "
     "{ int s = 0; while (n--) s += v[n] % $i ? v[n] : s / 3; return s; }\"; "
     "done >sums.c"},
    {"threads", "xz -c -0 --threads=2 --block-size=32K blocks",
     BINARIES("5000", "blocks")},
};
