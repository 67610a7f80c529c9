/*
 * The oracle test. Under `perf record`, four CPUs run random programs, which
 * they keep rewriting, and the kernel. libipt and perf must each decode that to
 * exactly the instructions that the plugin logged.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <stdio.h>

#include "hw-pmu/intel/tests/oracle-log.h"
#include "tests/drive.h"
#include "trace-truth/check/pt-decoder.h"

#define CPUS 4

/* These are of perf.data-file-format.txt. */
#define DATA_SECTION_AT 40
#define RECORD_AUXTRACE 71

typedef struct Auxtrace {
    uint32_t type;
    uint16_t misc, size;
    uint64_t trace_size, offset, reference;
    uint32_t index, tid, cpu, reserved;
} Auxtrace;

typedef struct Case {
    const char *name;
    const char *event;
    const char *arguments; /* of the workload */
    uint64_t least_instructions;
} Case;

/*
 * All but the first run with -m slow. Four CPUs at once take so many timer
 * ticks on a small host that perf needs minutes to list them.
 */
static const Case cases[] = {
    {"/oracle/in-turn", "intel_pt//", "1 2 20 1", 10000000},
    {"/oracle/at-once", "intel_pt//", "1 2 20 4", 10000000},
    {"/oracle/cycles", "intel_pt/cyc,noretcomp,psb_period=0/", "2 2 8 2",
     1000000},
};

typedef struct Totals {
    uint64_t instructions, in_kernel, in_32_bits, exceptions;
} Totals;

typedef struct Follower {
    unsigned cpu;
    GMappedFile *file;
    const Retired *log;
    size_t length, position;
    const Code *codes;
    Totals *totals;
} Follower;

static GMappedFile *map_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    GMappedFile *file = g_mapped_file_new(path, false, &error);

    g_assert_no_error(error);
    return file;
}

static void follow(Follower *f, uint64_t address, const char *decoder)
{
    uint64_t expected =
        f->position < f->length ? f->log[f->position].address : 0;

    if (address != expected) {
        g_error("CPU %u, instruction %zu: it ran 0x%" PRIx64 " after 0x%" PRIx64
                ", but %s has 0x%" PRIx64,
                f->cpu, f->position, expected,
                f->position ? f->log[f->position - 1].address : 0, decoder,
                address);
    }
    f->position++;
}

static void expect_end(Follower *f)
{
    g_assert_cmpuint(f->position, ==, f->length);
    f->position = 0;
}

/* libipt reads one instruction at a time, and gets the bytes that ran. */
static size_t read_code(void *opaque, uint64_t address, void *data, size_t size)
{
    Follower *f = opaque;
    const Code *code;

    follow(f, address, "libipt");
    code = &f->codes[f->log[--f->position].code];
    memcpy(data, code->bytes, MIN(size, code->size));
    return MIN(size, code->size);
}

static bool take_instruction(void *opaque, const struct pt_insn *insn)
{
    Follower *f = opaque;

    follow(f, insn->ip, "libipt");
    f->totals->instructions++;
    f->totals->in_kernel += insn->ip >> 63;
    f->totals->in_32_bits += insn->mode == ptem_32bit;
    return true;
}

static bool take_event(void *opaque, const struct pt_event *event)
{
    ((Follower *)opaque)->totals->exceptions +=
        event->type == ptev_async_branch;
    return true;
}

static GByteArray *read_trace(unsigned cpu)
{
    g_autoptr(GMappedFile) file = map_file("recorded/data");
    const uint8_t *start = (uint8_t *)g_mapped_file_get_contents(file);
    const uint64_t *section = (const uint64_t *)(start + DATA_SECTION_AT);
    GByteArray *trace = g_byte_array_new();

    for (uint64_t at = section[0]; at < section[0] + section[1];) {
        const Auxtrace *record = (const Auxtrace *)(start + at);

        at += record->size;
        if (record->type == RECORD_AUXTRACE) {
            g_byte_array_append(trace, start + at,
                                record->cpu == cpu ? record->trace_size : 0);
            at += record->trace_size;
        }
    }
    return trace;
}

static void check_libipt(Follower *f)
{
    g_autoptr(GByteArray) trace = read_trace(f->cpu);
    PtDecoder decoder = {f, read_code, take_instruction, take_event, 0};

    g_assert_cmpstr(pt_decoder_run(&decoder, trace->data, trace->len), ==,
                    NULL);
    expect_end(f);
}

/* A line is "[CPU] ADDRESS". */
static void check_perf(Follower *followers)
{
    g_autoptr(Ran) ran = SCRIPT(
        "perfboard-perf script -i injected --itrace=i1ie -F cpu,ip >listing");
    FILE *listing = fopen("listing", "re");
    char line[256];

    while (fgets(line, sizeof(line), listing)) {
        char *end;
        uint64_t cpu = g_ascii_strtoull(line + 1, &end, 10);

        if (line[0] != '[' || cpu >= CPUS) {
            g_error("perf says: %s%s", line, ran->err);
        }
        follow(&followers[cpu], g_ascii_strtoull(end + 1, NULL, 16), "perf");
    }
    fclose(listing);
    for (unsigned cpu = 0; cpu < CPUS; cpu++) {
        expect_end(&followers[cpu]);
    }
}

static void record(const Case *c)
{
    g_autofree char *library = built("hw-pmu/intel/tests/liboracle-plugin.so");
    g_autofree char *plugin = g_strconcat(library, ",dir=.", NULL);
    g_autofree char *script =
        g_strdup_printf("rm -rf recorded injected jit*\n"
                        "perf record -q -o recorded --kcore -m ,16M -e %s "
                        "x86-random-programs %s",
                        c->event, c->arguments);
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--cpus", G_STRINGIFY(CPUS), "--qemu-arg=-plugin",
                  "--qemu-arg", plugin, "--", "sh", "-ec", script);

    ASSERT_STATUS(ran, 0);
    ran_free(SCRIPT("perfboard-perf inject --jit -i recorded -o injected"));
}

static void test_oracle(const void *data)
{
    const Case *c = data;
    g_autoptr(GMappedFile) codes = NULL;
    Follower followers[CPUS];
    Totals totals = {0};

    record(c);
    codes = map_file("code.log");
    for (unsigned cpu = 0; cpu < CPUS; cpu++) {
        g_autofree char *path = g_strdup_printf("cpu%u.log", cpu);
        GMappedFile *log = map_file(path);

        followers[cpu] =
            (Follower){cpu,
                       log,
                       (const Retired *)g_mapped_file_get_contents(log),
                       g_mapped_file_get_length(log) / sizeof(Retired),
                       0,
                       (const Code *)g_mapped_file_get_contents(codes),
                       &totals};
        g_assert_cmpuint(followers[cpu].length, >, c->least_instructions / 10);
        check_libipt(&followers[cpu]);
    }
    check_perf(followers);
    for (unsigned cpu = 0; cpu < CPUS; cpu++) {
        g_mapped_file_unref(followers[cpu].file);
    }
    g_test_message("%" PRIu64 " instructions agree, %" PRIu64
                   " in the kernel and %" PRIu64
                   " in 32-bit code, with %" PRIu64 " exceptions",
                   totals.instructions, totals.in_kernel, totals.in_32_bits,
                   totals.exceptions);
    g_assert_cmpuint(totals.instructions, >=, c->least_instructions);
    g_assert_cmpuint(totals.in_kernel, >, c->least_instructions / 10);
    g_assert_cmpuint(totals.instructions - totals.in_kernel, >,
                     c->least_instructions / 10);
    g_assert_cmpuint(totals.in_32_bits, >, c->least_instructions / 100);
    g_assert_cmpuint(totals.exceptions, >, 100);
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    for (size_t i = 0; i < (g_test_slow() ? G_N_ELEMENTS(cases) : 1); i++) {
        g_test_add_data_func(cases[i].name, &cases[i], test_oracle);
    }
    return g_test_run();
}
