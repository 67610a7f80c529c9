/*
 * The oracle test of armv9. Two CPUs run random programs and the kernel, with
 * ETE and TRBE, SPE and BRBE all at once. Each must agree with the plugin's
 * log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <linux/perf_event.h>

#include "guest-tests/arm/recorder.h"
#include "guest-tests/arm/spe-reader.h"
#include "hw-coresight/tests/oracle-follow.h"

#define CPUS 2

#define IS_WRITE_OF_PMSCR(opcode) (((opcode) & ~0x1fu) == 0xd5189900)
#define IS_KERNEL(address) ((address) >> 63)

/* The ETE's ID registers, as they are with EL2 and a timing model. */
static const Decoder ete_decoder = {
    .registers = {0, 1, 0x28000ca1, 0x4100fff0, 0x30001088, 0x47705a13},
    .is_raw = true,
};

static bool is_branch(uint32_t opcode)
{
    return (opcode & 0x7c000000) == 0x14000000 ||
           (opcode & 0x7c000000) == 0x34000000 ||
           (opcode & 0xfe000000) == 0x54000000 ||
           (opcode & 0xfe000000) == 0xd6000000;
}

/* Of the loads and stores, only a prefetch makes no access. */
static unsigned class_of(uint32_t opcode)
{
    bool prefetches = (opcode & 0xfec00000) == 0xf8800000 ||
                      (opcode & 0xff000000) == 0xd8000000;
    bool zeroes = (opcode & ~0x1fu) == 0xd50b7420;

    return is_branch(opcode) ? CLASS_BRANCH
           : ((opcode & 0x0a000000) == 0x08000000 && !prefetches) || zeroes
               ? CLASS_ACCESS
               : CLASS_OTHER;
}

/* Sampling runs from the first write of PMSCR to the last. */
static uint64_t check_samples(const GArray *all, GBytes *records,
                              bool with_kernel)
{
    const Retired *log = (const Retired *)all->data;
    const uint8_t *bytes = g_bytes_get_data(records, NULL);
    SpeReader reader = {bytes, bytes + g_bytes_get_size(records), false};
    uint64_t left = RECORDER_SPE_INTERVAL, samples = 0;
    size_t first = 0, last = all->len - 1;
    Sample sample;

    while (!IS_WRITE_OF_PMSCR(log[first++].opcode)) {
    }
    while (!IS_WRITE_OF_PMSCR(log[last].opcode)) {
        last--;
    }
    for (size_t i = first; i <= last; i++) {
        if ((with_kernel || !IS_KERNEL(log[i].address)) && --left == 0) {
            left = RECORDER_SPE_INTERVAL + 1;
            samples++;
            g_assert_true(spe_next(&reader, &sample));
            g_assert_cmphex(sample.pc, ==, log[i].address);
            g_assert_cmpuint(sample.class, ==, class_of(log[i].opcode));
        }
    }
    g_assert_false(spe_next(&reader, &sample) || reader.failed);
    return samples;
}

typedef struct Branch {
    uint64_t from, to;
} Branch;

/* A log cannot tell whether a branch to the next instruction was taken. */
static void add_branch(GArray *branches, uint64_t from, uint64_t to)
{
    if (to != from + 4) {
        g_array_append_vals(branches, &(Branch){from, to}, 1);
    }
}

/* Linux has no type for a BRK, and leaves it out of a stack. */
static GArray *taken_branches(GBytes *bytes)
{
    GArray *branches = g_array_new(false, false, sizeof(Branch));
    const Retired *log = g_bytes_get_data(bytes, NULL);

    for (size_t i = 0; i + 1 < g_bytes_get_size(bytes) / sizeof(*log); i++) {
        if (log[i].opcode != EXCEPTION_BY_BRK) {
            add_branch(branches, log[i].address, log[i + 1].address);
        }
    }
    return branches;
}

/* Each stack must be a run of the branches that follow the stack before it. */
static uint64_t check_stacks(GBytes *log, GBytes *samples)
{
    g_autoptr(GArray) branches = taken_branches(log);
    const char *next = g_bytes_get_data(samples, NULL);
    const char *end = next + g_bytes_get_size(samples);
    const Branch *rest = (const Branch *)branches->data;
    const Branch *last = rest + branches->len;
    uint64_t records = 0;

    for (const struct perf_event_header *header; next < end;
         next += header->size) {
        g_autoptr(GArray) stack = g_array_new(false, false, sizeof(Branch));
        const uint64_t *count = (const uint64_t *)next + 1;
        const struct perf_branch_entry *entries = (const void *)(count + 1);

        header = (const void *)next;
        g_assert_cmpuint(header->type, ==, PERF_RECORD_SAMPLE);
        for (uint64_t i = *count; i-- > 0;) {
            add_branch(stack, entries[i].from, entries[i].to);
        }
        rest = memmem(rest, (last - rest) * sizeof(*rest), stack->data,
                      stack->len * sizeof(*rest));
        if (!rest) {
            g_error("the stack after %" PRIu64 " records is not in the log",
                    records);
        }
        rest += stack->len;
        records += stack->len;
    }
    return records;
}

/* The rounds alone are enough, since a fast host adds few timer ticks. */
static void test_oracle(const void *levels)
{
    bool with_kernel = g_str_equal(levels, "all");
    g_autofree char *plugin = oracle_plugin();
    g_autoptr(Ran) ran = PERFBOARD(
        "run", "--board=armv9", "--cpus", G_STRINGIFY(CPUS),
        "--qemu-arg=-plugin", "--qemu-arg", plugin, "--", "arm-random-programs",
        "5", with_kernel ? "352" : "72", levels);
    uint64_t samples = 0, records = 0;
    Totals totals = {0};

    ASSERT_STATUS(ran, 0);
    for (unsigned cpu = 0; cpu < CPUS; cpu++) {
        g_autoptr(GBytes) log = oracle_take(cpu, "log");
        g_autoptr(GBytes) trace = oracle_take(cpu, "ete");
        g_autoptr(GBytes) profile = oracle_take(cpu, "spe");
        g_autoptr(GBytes) stacks =
            with_kernel ? oracle_take(cpu, "brbe") : NULL;
        g_autoptr(GArray) all = oracle_instructions(log, true);
        g_autoptr(GArray) traced = oracle_instructions(log, with_kernel);

        oracle_follow(cpu, traced, ete_decoder, trace, &totals);
        samples += check_samples(all, profile, with_kernel);
        records += with_kernel ? check_stacks(log, stacks) : 0;
    }
    g_test_message("%" PRIu64 " instructions, %" PRIu64 " samples and %" PRIu64
                   " branch records agree",
                   totals.instructions, samples, records);
    g_assert_cmpuint(samples, >,
                     totals.instructions / RECORDER_SPE_INTERVAL * 9 / 10);
    if (with_kernel) {
        oracle_check_coverage(&totals, 10000000);
        g_assert_cmpuint(records, >,
                         totals.instructions / RECORDER_STACK_PERIOD * 16);
    } else {
        g_assert_cmpuint(totals.instructions, >, 1000000);
    }
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    g_test_add_data_func("/oracle/armv9/all", "all", test_oracle);
    g_test_add_data_func("/oracle/armv9/user-with-fills", "user", test_oracle);
    return g_test_run();
}
