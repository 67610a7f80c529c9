/*
 * Trace through perf_event_open(), decoded and checked against the lengths in
 * loops.h.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "guest-tests/arm/decode.h"
#include "guest-tests/arm/support.h"
#include "guest-tests/lib/event.h"
#include "guest-tests/lib/harness.h"

#define BOARD "boards=coresight\n"
#define WITH_ETE "boards=coresight;armv9\n"
#define EVERY_BOARD "boards=coresight*;armv9*\n"
#define PMU "/sys/bus/event_source/devices/cs_etm"

#define PRESET(n) (n)
#define TIMESTAMP(n) ((n) << 4)
#define BRANCH_BROADCAST (1 << 8)
#define CYCLE_COUNTS (1 << 12)
#define CONTEXTIDR_EL1 (1 << 14)
#define CONTEXTIDR_EL2 (1 << 15)

#define AUX_PAGES 1024

enum {
    CALL = 2,
    TRAP = 3,
    DATA_FAULT = 12
};

extern const char text_start[] __asm__("__executable_start");

typedef struct Session {
    int fd;
    Ring *ring;
} Session;

static struct perf_event_attr trace_attr(uint64_t config)
{
    return event_attr(event_pmu_type("cs_etm"), config);
}

/* Trace this thread or, if @whole_cpu, all that runs on its CPU. */
static Session start(struct perf_event_attr attr, bool whole_cpu)
{
    int cpu = (int)sysconf(_SC_NPROCESSORS_ONLN) - 1;
    Session s;

    pin_to_cpu(cpu);
    s.fd = (int)MUST(
        event_try_open(&attr, whole_cpu ? -1 : 0, whole_cpu ? cpu : -1, -1));
    s.ring = ring_map(s.fd, 16);
    ring_map_aux(s.ring, s.fd, AUX_PAGES);
    return s;
}

static Tally finish(Session s)
{
    const struct perf_event_header *record;
    Tally tally = {0};
    int id = 0;

    while ((record = ring_next(s.ring))) {
        const uint64_t *words = (const uint64_t *)(record + 1);

        if (record->type == PERF_RECORD_AUX_OUTPUT_HW_ID) {
            id = (uint8_t)words[0];
        } else if (record->type == PERF_RECORD_AUX) {
            CHECK(!(words[2] & PERF_AUX_FLAG_TRUNCATED), "trace was lost");
        }
    }
    decode(&tally, id, s.ring->aux, s.ring->page->aux_head);
    ring_unmap(s.ring);
    close(s.fd);
    return tally;
}

static Tally trace(struct perf_event_attr attr, Loop *loop, uint64_t rounds,
                   void *address)
{
    Session s = start(attr, false);

    run_enabled(s.fd, loop, rounds, address);
    return finish(s);
}

/* This is some 170 KB of trace, so it spans many pages and syncs. */
static void check_exact(struct perf_event_attr attr)
{
    const uint64_t n = 300000;
    Tally tally = trace(attr, three_to_one, n, NULL);

    CHECK_EQ(tally.instructions, THREE_TO_ONE_INSNS(n));
    CHECK_EQ(tally.hits[place_of(three_to_one) + 2], n / 4);
    CHECK_EQ(tally.levels, 1);
    CHECK_RANGE(tally.syncs, 20, INT64_MAX);
    CHECK_EQ(trace(attr, call_leaves, 10000, NULL).instructions,
             CALL_LEAVES_INSNS(10000));
}

TEST(scatter_gather, EVERY_BOARD)
{
    check_exact(trace_attr(0));
}

TEST(flat_buffer, BOARD "set=scatter-gather=off")
{
    check_exact(trace_attr(0));
}

TEST(one_cpu, EVERY_BOARD "cpus=1\nslow=true")
{
    check_exact(trace_attr(0));
}

TEST(sixteen_cpus, EVERY_BOARD "cpus=16\ntimeout=300\nslow=true")
{
    CHECK_EQ(sysconf(_SC_NPROCESSORS_ONLN), 16);
    check_exact(trace_attr(0));
}

TEST(embedded_sinks, BOARD)
{
    struct perf_event_attr attr = trace_attr(0);

    attr.config2 = read_number(PMU "/sinks/tmc_etf0");
    check_exact(attr);
    attr.config2 = read_number(PMU "/sinks/tmc_etb0");
    check_exact(attr);
}

TEST(after_hotplug, WITH_ETE)
{
    pin_to_cpu(0);
    replug_cpu(1);
    check_exact(trace_attr(0));
}

TEST(exceptions, WITH_ETE)
{
    const uint64_t n = 100;
    Tally tally = trace(trace_attr(0), call_kernel, n, NULL);

    CHECK_EQ(tally.exceptions[CALL], n);
    CHECK_EQ(tally.instructions, 4 * n + 2);

    tally = trace(trace_attr(0), store_pages, n, fresh_pages(n));
    CHECK_EQ(tally.exceptions[DATA_FAULT], n);
    CHECK_EQ(tally.instructions, 4 * n + 1);

    skip_undefined();
    tally = trace(trace_attr(0), run_undefined, n, NULL);
    CHECK_EQ(tally.exceptions[TRAP], n);
    CHECK_EQ(tally.instructions, 2 * n + 1);
}

TEST(kernel_only, WITH_ETE)
{
    struct perf_event_attr attr = trace_attr(0);
    Tally tally;

    attr.exclude_kernel = 0;
    attr.exclude_user = 1;
    tally = trace(attr, call_kernel, 100, NULL);
    CHECK_EQ(tally.levels, 1 << 2);
    CHECK_EQ(tally.instructions, 0);
    CHECK_RANGE(tally.gaps, 101, INT64_MAX);
}

/* Two processes take turns on a CPU that is traced throughout. */
static void check_context_ids(uint64_t config, unsigned kernel_el)
{
    struct perf_event_attr attr = trace_attr(config);
    Session s;
    Tally tally;
    pid_t child;

    attr.exclude_kernel = 0;
    s = start(attr, true);
    event_enable(s.fd);
    child = (pid_t)MUST(fork());
    if (child == 0) {
        spin1(10, NULL);
        _exit(0);
    }
    MUST(wait(NULL));
    spin0(10, NULL);
    event_disable(s.fd);
    tally = finish(s);
    CHECK_EQ(tally.levels, 1 | 1 << kernel_el);
    CHECK_EQ(tally.thread[place_of(spin0)], getpid());
    CHECK_EQ(tally.thread[place_of(spin1)], child);
}

TEST(context_ids_at_el2, WITH_ETE)
{
    check_context_ids(CONTEXTIDR_EL2, 2);
}

TEST(context_ids_at_el1, WITH_ETE AT_EL1)
{
    check_context_ids(CONTEXTIDR_EL1, 1);
}

/* timestamp=11 asks for one in 1024 + 1. Each gap and sync brings another. */
TEST(timestamps, WITH_ETE)
{
    const uint64_t n = 100000, requests = THREE_TO_ONE_INSNS(n) / 1025;
    uint64_t before = virtual_time();
    Tally tally = trace(trace_attr(TIMESTAMP(11)), three_to_one, n, NULL);

    CHECK_RANGE(tally.first_time, before, tally.last_time - 1);
    CHECK_RANGE(tally.last_time, before, virtual_time());
    CHECK_RANGE(tally.timestamps, requests - tally.gaps,
                requests + tally.gaps + tally.syncs);
}

TEST(branch_broadcast, WITH_ETE)
{
    const uint64_t n = 100000, taken = n * 3 / 4 + n;
    Tally tally = trace(trace_attr(BRANCH_BROADCAST), three_to_one, n, NULL);

    CHECK_EQ(tally.instructions, THREE_TO_ONE_INSNS(n));
    CHECK_RANGE(tally.address_packets, taken,
                taken + 2 * tally.gaps + tally.syncs + 1);
}

/* A gap drops less than the threshold of 256. */
static void check_cycle_counts(double each_round)
{
    const uint64_t n = 100000, expected = n * each_round;
    Tally tally = trace(trace_attr(CYCLE_COUNTS), divide, n, NULL);

    CHECK_EQ(tally.instructions, 3 * n + 1);
    CHECK_RANGE(tally.cycles, expected - 256 * tally.gaps, expected * 1.02);
}

/* N1's divider takes a new division every 12 cycles, and N2's every 20. */
TEST(cycle_counts, BOARD)
{
    check_cycle_counts(12);
}

TEST(ete_cycle_counts, ARMV9)
{
    check_cycle_counts(20);
}

TEST(in_order_cycle_counts, BOARD "\nset=in-order=on")
{
    check_cycle_counts(21.25);
}

/* Counting cycles for the trace must leave nothing for the PMU to find. */
TEST(counting_after_cycle_counts, BOARD)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS);
    int fd = event_open(&attr, -1);

    trace(trace_attr(CYCLE_COUNTS), divide, 1000, NULL);
    run_enabled(fd, divide, 1000, NULL);
    CHECK_EQ(event_read(fd), 3 * 1000 + 1 + RUN_ENABLED_INSNS);
}

static size_t file_offset(Loop *loop)
{
    return (uintptr_t)loop - (uintptr_t)text_start;
}

/* Trace call_leaves through @filter, in which each ^ is this program. */
static Tally trace_filtered(const char *filter, uint64_t rounds)
{
    char *program = realpath("/proc/self/exe", NULL);
    Session s = start(trace_attr(0), false);
    char text[512] = "";

    for (size_t length = 0; *filter; filter++) {
        length += *filter == '^' ? sprintf(text + length, "@%s", program)
                                 : sprintf(text + length, "%c", *filter);
    }
    free(program);
    MUST(ioctl(s.fd, PERF_EVENT_IOC_SET_FILTER, text));
    run_enabled(s.fd, call_leaves, rounds, NULL);
    return finish(s);
}

TEST(address_range, WITH_ETE)
{
    char filter[64];
    Tally tally;

    sprintf(filter, "filter %#zx/%d^", file_offset(second_leaf),
            4 * LEAF_INSNS);
    tally = trace_filtered(filter, 1000);
    CHECK_EQ(tally.hits[place_of(second_leaf)], 1000);
    CHECK_EQ(tally.instructions, 1000 * LEAF_INSNS);
}

/* From the second instruction of one leaf, through the call, into the other. */
TEST(start_stop, WITH_ETE)
{
    char filter[64];
    Tally tally;

    sprintf(filter, "start %#zx^,stop %#zx^", file_offset(first_leaf) + 4,
            file_offset(second_leaf) + 8);
    tally = trace_filtered(filter, 1000);
    CHECK_EQ(tally.hits[place_of(first_leaf)], 0);
    CHECK_EQ(tally.instructions, 1000 * 2 * LEAF_INSNS);
}

/* Preset 2 opens one window in 4 + 1, and a window is 5000 + 1 instructions. */
TEST(autofdo, WITH_ETE)
{
    const uint64_t n = 1000000, expected = THREE_TO_ONE_INSNS(n) / 5;
    struct perf_event_attr attr = trace_attr(PRESET(2));
    FILE *file = fopen(PMU "/events/autofdo", "r");
    char line[64];

    CHECK(file && fgets(line, sizeof(line), file), "there is no autofdo");
    fclose(file);
    attr.config2 = strtoull(line + strlen("configid="), NULL, 0) << 32;
    CHECK_RANGE(trace(attr, three_to_one, n, NULL).instructions,
                expected - 5001, expected + 5001);
}

TEST(compat_task, WITH_ETE)
{
    Session s = start(trace_attr(0), true);
    Tally tally;

    event_enable(s.fd);
    three_to_one(1000, NULL);
    run_compat_program();
    three_to_one(1000, NULL);
    event_disable(s.fd);
    tally = finish(s);
    CHECK_EQ(tally.instructions, 2 * THREE_TO_ONE_INSNS(1000));
    CHECK_RANGE(tally.lowest_address, 2 * COMPAT_ADDRESS, INT64_MAX);
}
