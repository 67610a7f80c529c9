/*
 * The branch trace store through each of Linux's two drivers.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/measure.h"

/* Either driver takes several interrupts within so many. */
#define PASSES 20000

static bool is_loop_branch(uint64_t from, uint64_t to)
{
    return from == nops_address(NOPS_LENGTH - 1) && to == (uintptr_t)nops_64;
}

/* The other four are a far and a near call, and their returns. */
static void check_samples(void)
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_BRANCH_INSTRUCTIONS);
    long loops = 0, others = 0;
    const uint64_t *sample;
    Ring *ring;
    int fd;

    attr.sample_period = 1;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_ADDR;
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 256);
    measure(fd, nops_64, PASSES, false);
    while ((sample = ring_next_sample(ring))) {
        ++*(is_loop_branch(sample[0], sample[1]) ? &loops : &others);
    }
    CHECK_EQ(loops, PASSES - 1);
    CHECK_EQ(others, 4);
}

TEST(as_samples, "")
{
    check_samples();
}

/* It shares its boot with boot/without_hypervisor_bit. */
TEST(with_page_table_isolation, "set=pmi-skid=17;hypervisor=off\nappend=pti=on")
{
    check_samples();
}

/* Zeros pad the end of each piece of the buffer. */
TEST(as_a_trace, "")
{
    struct perf_event_attr attr = event_attr(event_pmu_type("intel_bts"), 0);
    long loops = 0, others = 0;
    const uint64_t *words;
    Ring *ring;
    int fd;

    attr.aux_watermark = 65536;
    fd = event_open(&attr, -1);
    ring = ring_map(fd, 16);
    ring_map_aux(ring, fd, 256);
    measure(fd, nops_64, PASSES, false);
    words = (const uint64_t *)ring->aux;
    for (size_t i = 0; i < ring->page->aux_head / sizeof(*words);
         i += words[i] ? 3 : 1) {
        if (words[i] && (int64_t)words[i] > 0) {
            ++*(is_loop_branch(words[i], words[i + 1]) ? &loops : &others);
        }
    }
    CHECK_EQ(loops, PASSES - 1);
    CHECK_EQ(others, 4);
}
