/*
 * Replays of three bugs that upstream has fixed in the driver for Alder Lake.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/changes/topdown.h"

#define HYBRID "boards=alderlake\n"
#define E_CORE 2

/*
 * b0823d5fbacb, CVE-2025-38322: reading an E-core's event took the code of
 * slots for that event, and read a counter that the core lacks.
 */
TEST(read_of_a_lookalike_of_slots,
     HYBRID "append=oops=panic\nneeds=atom-read-fix\n"
            "fails-with=general protection fault")
{
    struct perf_event_attr attr = event_attr(event_pmu_type("cpu_atom"), SLOTS);
    int fd;

    attr.precise_ip = 1;
    attr.sample_period = 100000;
    pin_to_cpu(E_CORE);
    fd = event_open(&attr, -1);
    event_enable(fd);
    CHECK_EQ(event_read(fd), 0);
}

/* 39a41278f041: an E-core's samples swapped "locked" and "TLB miss". */
TEST(locked_loads, HYBRID "needs=atom-source-fix\nfails-with=is not locked")
{
    static uint64_t word;
    struct perf_event_attr attr =
        event_attr(event_pmu_type("cpu_atom"), 0x05d0);
    const uint64_t *sample;
    long found = 0;
    Ring *ring;
    int fd;

    attr.precise_ip = 2;
    attr.sample_period = 11;
    attr.sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
    pin_to_cpu(E_CORE);
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 16);
    event_enable(fd);
    for (int i = 0; i < 1000; i++) {
        __atomic_fetch_add(&word, 1, __ATOMIC_SEQ_CST);
    }
    event_disable(fd);
    while ((sample = ring_next_sample(ring))) {
        union perf_mem_data_src source = {.val = sample[1]};

        if (sample[0] == (uintptr_t)&word) {
            CHECK(source.mem_lock & PERF_MEM_LOCK_LOCKED, "it is not locked");
            found += !!(source.mem_dtlb & PERF_MEM_TLB_HIT);
        }
    }
    CHECK_RANGE(found, 80, 91);
}

/*
 * 7fa981cad216: with no E-core, CPUID gives a P-core's own counters, and Linux
 * added more to those.
 */
TEST(p_cores_alone,
     HYBRID "set=e-cores=0\nneeds=lone-kind-fix\n"
            "fails-with=unchecked MSR|has reserved bits|opening event")
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, BRANCHES);
    int leader = event_open(&attr, -1);

    attr.disabled = 0;
    for (int i = 1; i < 8; i++) {
        event_open(&attr, leader);
    }
    CHECK(event_try_open(&attr, 0, -1, leader) < 0, "there is a ninth counter");
    event_enable(leader);
    work();
    CHECK(event_read(leader) >= 100000, "the group did not count");
}
