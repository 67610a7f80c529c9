/*
 * What Golden Cove samples and counts beyond Ice Lake, through Linux's driver.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <unistd.h>

#include "guest-tests/x86/measure.h"

#define KEYS "boards=sapphirerapids\n"

#define AUXILIARY 0x8203
#define STORE_LATENCY 0x02cd
#define MEMORY_CYCLES 240

extern const char strides_64[];

static struct perf_event_attr weighted(uint16_t event, uint64_t period)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, event);

    attr.sample_period = period;
    attr.precise_ip = 2;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR |
                       PERF_SAMPLE_WEIGHT_STRUCT | PERF_SAMPLE_DATA_SRC;
    return attr;
}

/* The workload flushes a line, then loads from it and stores to it. */
TEST(a_load_has_two_latencies, KEYS)
{
    const long passes = 400;
    struct perf_event_attr leading = event_attr(PERF_TYPE_RAW, AUXILIARY);
    struct perf_event_attr attr = weighted(LOAD_LATENCY, 2);
    int leader = event_open(&leading, -1);
    const uint64_t *sample;
    long found = 0;
    Ring *ring;

    memset(scratch, 0, 256 * (passes + 1));
    run_realtime();
    attr.config1 = 100;
    attr.disabled = 0;
    ring = ring_map(event_open(&attr, leader), 64);
    measure(leader, strides_64, passes, false);
    while ((sample = ring_next_sample(ring))) {
        union perf_sample_weight weight = {.full = sample[2]};
        union perf_mem_data_src source = {.val = sample[3]};

        if (sample[0] - (uintptr_t)strides_64 < 64 &&
            sample[1] - (uintptr_t)scratch <= 256 * passes) {
            CHECK_RANGE(weight.var1_dw, MEMORY_CYCLES, MEMORY_CYCLES + 40);
            CHECK_RANGE(weight.var2_w, weight.var1_dw, 2 * weight.var1_dw);
            CHECK_EQ(source.mem_lvl_num, PERF_MEM_LVLNUM_RAM);
            found++;
        }
    }
    CHECK_RANGE(found, passes / 2 - 2, passes / 2);
}

/* Lines far apart, in no order that the prefetcher could follow. */
static long store_and_count(bool flushed, unsigned level, unsigned latency)
{
    struct perf_event_attr attr = weighted(STORE_LATENCY, 7);
    int fd = event_open(&attr, -1);
    Ring *ring = ring_map(fd, 64);
    const uint64_t *sample;
    long found = 0;

    event_enable(fd);
    for (long i = 0; i < 700; i++) {
        volatile char *line = &scratch[i % 2 * 4096 * 5];

        if (flushed) {
            asm volatile("clflush %0" : "+m"(*line));
        }
        *line = 1;
    }
    event_disable(fd);
    while ((sample = ring_next_sample(ring))) {
        union perf_mem_data_src source = {.val = sample[3]};

        CHECK_EQ(source.mem_op, PERF_MEM_OP_STORE);
        found += source.mem_lvl_num == level && (uint32_t)sample[2] == latency;
    }
    close(fd);
    return found;
}

TEST(a_store_has_a_source_and_a_latency, KEYS)
{
    pin_to_cpu(0);
    memset(scratch, 0, 4096 * 6);
    CHECK_RANGE(store_and_count(false, PERF_MEM_LVLNUM_L1, 5), 90, 105);
    CHECK_RANGE(store_and_count(true, PERF_MEM_LVLNUM_RAM, MEMORY_CYCLES), 90,
                100);
}
