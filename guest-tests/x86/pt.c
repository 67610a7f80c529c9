/*
 * Processor Trace through Linux's driver, on workloads of known length.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/x86/measure.h"
#include "guest-tests/x86/tracing.h"

#define PAGES 1024

DECLARE_WORKLOAD(migrations);

/* With no return compressed, each kind of branch has one kind of packet. */
static void check_workload(const Workload *workload, bool is_32_bit)
{
    const long passes = 1000;
    const Retired *body = &workload->body;
    Trace trace = trace_open(PT_NORETCOMP | PT_TSC | PT_MTC, PAGES);
    Tally tally;

    note("%s, %d-bit", workload->name, is_32_bit ? 32 : 64);
    measure(trace.fd, workload->code[is_32_bit], passes, is_32_bit);
    tally = trace_close(trace);
    CHECK_EQ(tally.taken, body->taken * passes + passes - 1);
    CHECK_EQ(tally.not_taken, body->not_taken * passes + 1);
    /* Around the workload are a far and a near call, and their returns. */
    CHECK_EQ(tally.tips,
             4 + passes * (body->indirect_jumps + body->indirect_calls +
                           body->returns + body->far));
    CHECK_EQ(tally.enables, tally.disables);
    CHECK_EQ(tally.disables, tally.events + 1);
}

TEST(every_branch_has_its_packet, "")
{
    for (const Workload *workload = common_workloads; workload->name;
         workload++) {
        check_workload(workload, false);
        check_workload(workload, true);
    }
}

/* The buffer's watermark is at its half, so the driver takes an interrupt. */
TEST(through_the_interrupt, "")
{
    const long passes = 6 * 3 * 4096 * 16;
    Trace trace = trace_open(PT_NORETCOMP, 4 * 16);
    Tally tally;

    /* Each CPU has its own count of bytes since a PSB. */
    pin_to_cpu(0);
    measure(trace.fd, nops_64, passes, false);
    tally = trace_close(trace);
    CHECK_EQ(tally.taken, passes - 1);
    CHECK_RANGE(tally.size / tally.syncs, 2000, 2048 + 11);
}

TEST(across_cpus, "")
{
    const long passes = 200;
    Trace trace = trace_open(PT_NORETCOMP | PT_TSC | PT_MTC, PAGES);
    Tally tally;

    measure(trace.fd, migrations_64, passes, false);
    tally = trace_close(trace);
    CHECK_EQ(tally.taken, passes - 1);
    CHECK_EQ(tally.disables - tally.events, passes + 1);
}

TEST(after_a_cpu_was_offline, "")
{
    replug_cpu(1);
    pin_to_cpu(1);
    check_workload(&common_workloads[0], false);
}

/* Both are modelled. Each may round up at each change of ring. */
TEST(its_cycles_are_the_counters, "")
{
    struct perf_event_attr attr =
        event_attr(PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
    Trace trace = trace_open(PT_CYC | PT_TSC | PT_MTC, PAGES);
    long counted;
    Tally tally;
    int fd;

    attr.disabled = 0;
    fd = event_open(&attr, trace.fd);
    measure(trace.fd, branches_64, 20000, false);
    counted = (long)event_read(fd);
    tally = trace_close(trace);
    CHECK(counted > 20000, "only %ld cycles", counted);
    CHECK_RANGE(tally.cycles, counted - tally.enables, counted + tally.enables);
}

/* A sample is its address, the depth of the LBR, and three words an entry. */
TEST(with_pebs_and_the_lbr, "")
{
    const long passes = 100000, period = 10007;
    struct perf_event_attr attr = event_attr(PERF_TYPE_RAW, INSTRUCTIONS);
    Trace trace = trace_open(PT_NORETCOMP, PAGES);
    const uint64_t *sample;
    long samples = 0;
    Ring *ring;

    /* A context switch would clear the LBR. */
    pin_to_cpu(0);
    run_realtime();
    attr.disabled = 0;
    attr.precise_ip = 2;
    attr.sample_period = period;
    attr.sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_BRANCH_STACK;
    attr.branch_sample_type = PERF_SAMPLE_BRANCH_USER | PERF_SAMPLE_BRANCH_COND;
    ring = ring_map(event_open(&attr, trace.fd), 64);
    measure(trace.fd, nops_64, passes, false);
    while ((sample = ring_next_sample(ring))) {
        CHECK_EQ(sample[0],
                 nops_address(++samples * period - MEASURE_LEAD_IN - 1));
        CHECK_EQ(sample[1], 32);
        for (int i = 0; i < 32; i++) {
            CHECK_EQ(sample[2 + 3 * i], nops_address(NOPS_LENGTH - 1));
            CHECK_EQ(sample[3 + 3 * i], nops_64);
        }
    }
    CHECK_EQ(samples, nops_instructions(passes) / period);
    CHECK_EQ(trace_close(trace).taken, passes - 1);
}
