/*
 * Counts, samples and traces while the host saves the machine, and restores it
 * into a QEMU with hypervisor=off, which is how the workload knows when to
 * stop.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/tests/bare/buffer.h"
#include "hw-pmu/intel/tests/bare/interrupts.h"
#include "hw-pmu/intel/tests/bare/trace.h"

#define LOOP_LENGTH 5
#define PERIOD 100003

extern const char waits_64[];

static void announce(uint64_t rip)
{
    note("ready to be saved, at %#lx", rip);
}

TEST(nothing_is_lost, "")
{
    long total, records;
    Tally tally;

    on_pmi = announce;
    *apic(APIC_LVT_PMI) = LVT_NMI;
    buffer_start(0, BUFFER_SIZE, 3 * BASIC_SIZE);
    buffer_sample(FIXED, USR, PERIOD);
    program(0, INSTRUCTIONS | USR, 0);
    program(1, STORES | USR, 0);
    program(2, CYCLES | USR, 0);
    program(FIXED + 3, USR, 0);
    trace_start(TRACE_USER | TRACE_NO_RETC);
    run(waits_64, 1, USER_64, 7 | BIT(FIXED) | BIT(FIXED + 3) | BIT(48));

    tally = tally_packets(TRACE, trace_stop());
    CHECK_EQ(tally.taken, *(long *)scratch - 1);
    CHECK_EQ(tally.not_taken, 2);
    total = *(long *)scratch * LOOP_LENGTH + 5;
    records = buffer_used() / BASIC_SIZE;
    CHECK_EQ(read_counter(0), total);
    CHECK_EQ(read_counter(1), *(long *)scratch + 1);
    CHECK_EQ(read_counter(FIXED + 3), 5 * read_counter(2));
    CHECK_RANGE(rdmsr(MSR_METRICS) >> 24, 245, 255); /* CPUID stalls */
    CHECK_EQ(records, total / PERIOD);
    CHECK_EQ(read_counter(FIXED), (total % PERIOD - PERIOD) & COUNTER_MASK);
    for (long n = LOOP_LENGTH; n < records - 1; n++) {
        CHECK_EQ(buffer[4 * n + 1], buffer[4 * (n - LOOP_LENGTH) + 1]);
    }
}
