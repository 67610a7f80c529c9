/*
 * Sampling through Linux's driver: interrupts, PEBS in each of its modes, and
 * branch stacks.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <asm/perf_regs.h>
#include <stdio.h>

#include "guest-tests/x86/measure.h"

#define PERIOD 10007L
#define RING_PAGES 256

/* All that differs from the board is in one machine, to save on boots. */
#define ODD_MACHINE "set=pmi-skid=17;hypervisor=off\nappend=pti=on"

typedef struct Sampler {
    int fd;
    Ring *ring;
} Sampler;

static struct perf_event_attr sampling(uint16_t event, uint64_t period,
                                       int precise, uint64_t fields)
{
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, event);

    attr.sample_period = period;
    attr.precise_ip = precise;
    attr.sample_type = PERF_SAMPLE_IP | fields;
    return attr;
}

static Sampler start(struct perf_event_attr attr)
{
    int fd = event_open(&attr, -1);

    return (Sampler){fd, ring_map(fd, RING_PAGES)};
}

/* Only :pp and above name the instruction itself; the rest name the next. */
static void check_addresses(struct perf_event_attr attr)
{
    const long passes = 300000;
    long period = (long)attr.sample_period, samples = 0;
    Sampler sampler = start(attr);
    const uint64_t *sample;

    /* Linux lengthens a period that it resumes one event from its end. */
    run_realtime();
    measure(sampler.fd, nops_64, passes, false);
    while ((sample = ring_next_sample(sampler.ring))) {
        long done = ++samples * period - MEASURE_LEAD_IN;

        CHECK_EQ(sample[0], nops_address(done - (attr.precise_ip >= 2)));
    }
    CHECK_EQ(samples, nops_instructions(passes) / period);
    CHECK_EQ(event_read(sampler.fd), nops_instructions(passes));
}

/* Single records, auto-reload (forced by the call chain) and large PEBS. */
static void check_pebs_modes(void)
{
    struct perf_event_attr single = sampling(INSTRUCTIONS, PERIOD, 2, 0);

    single.wakeup_events = 1;
    check_addresses(single);
    check_addresses(sampling(INSTRUCTIONS, PERIOD, 1, 0));
    check_addresses(sampling(INSTRUCTIONS, PERIOD, 2, PERF_SAMPLE_CALLCHAIN));
    check_addresses(sampling(INSTRUCTIONS, 211, 3, 0));
}

static bool isolates_page_tables(void)
{
    FILE *file = fopen("/sys/devices/system/cpu/vulnerabilities/meltdown", "r");
    char text[64];

    CHECK(file && fgets(text, sizeof(text), file), "%s", strerror(errno));
    fclose(file);
    return strstr(text, "PTI");
}

TEST(interrupts, "")
{
    check_addresses(sampling(INSTRUCTIONS, PERIOD, 0, 0));
}

/*
 * A timer tick during the skid takes the interrupt into the kernel, and Linux
 * hides the address. The count then shows that the user's code was cut short.
 */
TEST(interrupts_with_skid, ODD_MACHINE)
{
    const long passes = 300000, skid = 17;
    Sampler sampler =
        start(sampling(INSTRUCTIONS, PERIOD, 0, PERF_SAMPLE_READ));
    long samples = 0, in_kernel = 0;
    const uint64_t *sample;

    run_realtime();
    measure(sampler.fd, nops_64, passes, false);
    while ((sample = ring_next_sample(sampler.ring))) {
        long due = ++samples * PERIOD + skid;

        if (sample[0]) {
            CHECK_EQ(sample[0], nops_address(due - MEASURE_LEAD_IN));
            CHECK_EQ(sample[1], due);
        } else {
            CHECK_RANGE(sample[1], due - skid, due - 1);
            in_kernel++;
        }
    }
    note("%ld of %ld interrupts skidded into the kernel", in_kernel, samples);
    /* The skid is 17 instructions in 10007, though slow ones. */
    CHECK_RANGE(in_kernel, 0, samples / 50);
    CHECK_EQ(samples, nops_instructions(passes) / PERIOD);
    CHECK_EQ(event_read(sampler.fd), nops_instructions(passes));
}

TEST(pebs_with_page_table_isolation, ODD_MACHINE)
{
    CHECK(isolates_page_tables(), "isolation is off");
    check_pebs_modes();
}

TEST(pebs_without_page_table_isolation, "")
{
    CHECK(!isolates_page_tables(), "isolation is on");
    check_pebs_modes();
}

static long drain(Ring *ring)
{
    long samples = 0;

    while (ring_next_sample(ring)) {
        samples++;
    }
    return samples;
}

/*
 * The events that measure() starts and stops here are another's, so that the
 * sampled one is still live when it is read.
 */
TEST(reading_a_live_large_pebs_event, "")
{
    const long period = 100000;
    struct perf_event_attr other =
        event_attr(PERF_TYPE_SOFTWARE, PERF_COUNT_SW_DUMMY);
    Sampler sampler = start(sampling(COND_TAKEN, period, 2, 0));
    int bystander = event_open(&other, -1);
    uint64_t count;

    run_realtime();
    event_enable(sampler.fd);
    measure(bystander, nops_64, period * 21 / 2 + 1, false);
    CHECK_EQ(sampler.ring->page->data_head, 0);
    count = event_read(sampler.fd);

    /* The C library takes a few branches of its own. */
    CHECK_RANGE(count, period * 21 / 2, period * 21 / 2 + 20);
    CHECK_EQ(drain(sampler.ring), 10);
}

/* The nth taken branch ends the pass that leaves passes - n in RBP. */
TEST(registers, "")
{
    const long passes = 100000, period = 997;
    struct perf_event_attr attr =
        sampling(COND_TAKEN, period, 2, PERF_SAMPLE_REGS_INTR);
    const uint64_t *sample;
    Sampler sampler;
    long samples = 0;

    attr.sample_regs_intr = 1 << PERF_REG_X86_BP | 3ull << PERF_REG_X86_XMM0;
    sampler = start(attr);
    asm volatile("movq %0, %%xmm0" ::"r"(0x1122334455667788) : "xmm0");
    measure(sampler.fd, nops_64, passes, false);
    while ((sample = ring_next_sample(sampler.ring))) {
        CHECK_EQ(sample[0], nops_address(9));
        CHECK_EQ(sample[2], passes - ++samples * period);
        CHECK_EQ(sample[3], 0x1122334455667788);
    }
    CHECK_EQ(samples, (passes - 1) / period);
}

extern const char strides_64[];

static union perf_mem_data_src source_of(const uint64_t *sample)
{
    return (union perf_mem_data_src){.val = sample[3]};
}

/* The workload flushes a line, then loads from it and stores to it. */
TEST(load_latency_and_stores, "boards=icelake")
{
    const uint64_t fields =
        PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
    const long passes = 400;
    struct perf_event_attr attr = sampling(LOAD_LATENCY, 2, 2, fields);
    const uint64_t *sample;
    Sampler loads, stores;
    long found = 0;

    memset(scratch, 0, 256 * (passes + 1));
    /* Linux lengthens a period that it resumes one event from its end. */
    run_realtime();
    attr.config1 = 100;
    loads = start(attr);
    measure(loads.fd, strides_64, passes, false);
    while ((sample = ring_next_sample(loads.ring))) {
        if (sample[0] - (uintptr_t)strides_64 < 64 &&
            sample[1] - (uintptr_t)scratch <= 256 * passes) {
            CHECK_EQ((sample[1] - (uintptr_t)scratch) % 256, 0);
            CHECK_RANGE(sample[2], 200, 230);
            CHECK_EQ(source_of(sample).mem_lvl_num, PERF_MEM_LVLNUM_RAM);
            CHECK(!source_of(sample).mem_remote, "the RAM is another node's");
            found++;
        }
    }
    CHECK_RANGE(found, passes / 2 - 2, passes / 2);

    /* Two stores come before the workload's. */
    stores = start(sampling(STORES, 10, 2, fields));
    measure(stores.fd, strides_64, passes, false);
    for (found = 0; (sample = ring_next_sample(stores.ring)); found++) {
        CHECK_EQ(sample[1], scratch + 256 * (passes - 7 - 10 * found) + 8);
        CHECK_EQ(source_of(sample).mem_lvl, PERF_MEM_LVL_L1 | PERF_MEM_LVL_HIT);
    }
    CHECK_EQ(found, passes / 10);
}

/* Each pass of the workload calls one leaf twice. */
static void check_branch_stacks(int precise)
{
    struct perf_event_attr attr =
        sampling(NEAR_CALLS, 1000, precise, PERF_SAMPLE_BRANCH_STACK);
    const uint64_t *sample;
    Sampler sampler;
    long samples = 0;

    attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER |
                              PERF_SAMPLE_BRANCH_ANY_CALL |
                              PERF_SAMPLE_BRANCH_TYPE_SAVE;
    sampler = start(attr);
    run_realtime();
    measure(sampler.fd, branches_64, 10000, false);
    for (; (sample = ring_next_sample(sampler.ring)); samples++) {
        const struct perf_branch_entry *entries = (const void *)&sample[2];

        /* Linux drops what else the LBR saw: returns from interrupts. */
        CHECK_RANGE(sample[1], 24, 32);
        for (uint64_t i = 0; i < sample[1]; i++) {
            CHECK_EQ(entries[i].to, branches_64 + 6);
            CHECK_EQ(entries[i].type, i % 2 ? PERF_BR_IND_CALL : PERF_BR_CALL);
        }
    }
    CHECK_EQ(samples, 20);
}

TEST(branch_stacks, "")
{
    check_branch_stacks(0);
    check_branch_stacks(2);
}
