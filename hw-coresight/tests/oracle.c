/*
 * The oracle test. Four CPUs run random programs and the kernel, and trace
 * into one ETR. OpenCSD must decode that to exactly the instructions that the
 * plugin logged.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include <inttypes.h>
#include <stdio.h>

#include "guest-tests/arm/markers.h"
#include "hw-coresight/etm/packets.h"
#include "hw-coresight/tests/oracle-log.h"
#include "trace-truth/check/decoder.h"
#include "trace-truth/format/image.h"
#include "tests/drive.h"

#define CPUS 4
#define WITH_EL2 "machine=virt,gic-version=3,virtualization=on"
#define WITHOUT_EL2 "machine=virt,gic-version=3"

typedef struct Case {
    const char *name;
    const char *setting;
    const char *etm_mode;
    const char *seed;
    const char *rounds;
    uint64_t least_instructions;
} Case;

static const Case cases[] = {
    /* Context IDs and timestamps: atoms are collected inline. */
    {"/oracle/inline", WITH_EL2, "0x840", "1", "72", 10000000},
    /* Branch broadcast and cycle counts: each waypoint is reported. */
    {"/oracle/waypoints", WITHOUT_EL2, "0x870", "2", "24", 2000000},
    /* Pointer authentication, and its branches in the kernel. */
    {"/oracle/max", "cpu=max,pauth-impdef=on", "0", "3", "24", 2000000},
};

typedef struct Totals {
    uint64_t instructions;
    uint64_t in_kernel;
    uint64_t exceptions[32];
} Totals;

typedef struct Follower {
    unsigned cpu;
    const Retired *log;
    size_t length;
    size_t position;
    GHashTable *image;
    Totals *totals;
} Follower;

static bool read_opcode(void *opaque, uint64_t address, uint32_t *opcode)
{
    return image_get(((Follower *)opaque)->image, address, opcode);
}

static void follow(Follower *f, uint64_t address, size_t offset)
{
    uint64_t expected = f->log[f->position].address;

    if (address == expected) {
        f->position++;
        f->totals->instructions++;
        f->totals->in_kernel += address >> 63;
    } else if (f->position > 0) {
        g_error("CPU %u, instruction %zu: it ran 0x%" PRIx64 " after 0x%" PRIx64
                ", but byte %zu decodes to 0x%" PRIx64,
                f->cpu, f->position, expected, f->log[f->position - 1].address,
                offset, address);
    }
}

static bool take_element(void *opaque, const ocsd_generic_trace_elem *e,
                         size_t offset)
{
    Follower *f = opaque;

    if (e->elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE) {
        for (uint64_t address = e->st_addr;
             address < e->en_addr && f->position < f->length; address += 4) {
            follow(f, address, offset);
        }
    } else if (e->elem_type == OCSD_GEN_TRC_ELEM_EXCEPTION && f->position > 0) {
        f->totals->exceptions[e->exception_number % 32]++;
    }
    return f->position < f->length;
}

/* The decoder gets the bytes that ran. The end marker has a RET after it. */
static void load_code(Follower *f)
{
    const Retired *last = &f->log[f->length - 1];

    g_assert_cmphex(f->log[0].opcode, ==, START_MARKER);
    g_assert_cmphex(last->opcode, ==, END_MARKER);
    for (size_t i = 0; i < f->length; i++) {
        image_set(f->image, f->log[i].address, f->log[i].opcode);
    }
    image_set(f->image, last->address + 4, f->log[1].opcode);
}

static DecoderRegisters parse_registers(char *line)
{
    uint32_t values[5];

    for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
        values[i] = g_ascii_strtoull(line, &line, 16);
    }
    return (DecoderRegisters){values[0], values[1], values[2], values[3],
                              values[4]};
}

static GMappedFile *map_file(const char *path)
{
    g_autoptr(GError) error = NULL;
    GMappedFile *file = g_mapped_file_new(path, false, &error);

    g_assert_no_error(error);
    return file;
}

static void check_cpu(unsigned cpu, char *registers, Totals *totals)
{
    g_autofree char *path = g_strdup_printf("cpu%u.log", cpu);
    g_autoptr(GMappedFile) log = map_file(path);
    g_autoptr(GMappedFile) trace = map_file("trace.bin");
    g_autoptr(GHashTable) image = image_new();
    Follower follower = {
        .cpu = cpu,
        .log = (const Retired *)g_mapped_file_get_contents(log),
        .length = g_mapped_file_get_length(log) / sizeof(Retired),
        .image = image,
        .totals = totals,
    };
    Decoder decoder = {parse_registers(registers), &follower, read_opcode,
                       take_element, NULL};

    g_assert_cmpuint(follower.length, >, 2);
    load_code(&follower);
    decoder_run(&decoder, g_mapped_file_get_contents(trace),
                g_mapped_file_get_length(trace));
    g_assert_cmpuint(follower.position, ==, follower.length);
    g_assert_cmpint(remove(path), ==, 0);
}

static void test_oracle(const void *data)
{
    static const EtmException covered[] = {ETM_EXCEPTION_CALL,
                                           ETM_EXCEPTION_TRAP,
                                           ETM_EXCEPTION_INSTRUCTION_DEBUG,
                                           ETM_EXCEPTION_DATA_FAULT,
                                           ETM_EXCEPTION_INSTRUCTION_FAULT,
                                           ETM_EXCEPTION_IRQ};
    const Case *c = data;
    g_autofree char *library = built("hw-coresight/tests/liboracle-plugin.so");
    g_autofree char *plugin = g_strconcat(library, ",dir=.", NULL);
    g_autoptr(Ran) ran =
        PERFBOARD("run", "--board=coresight", "--cpus", G_STRINGIFY(CPUS),
                  "--set", c->setting, "--qemu-arg=-plugin", "--qemu-arg",
                  plugin, "--", "arm-trace-all.sh", c->etm_mode,
                  "arm-random-programs", c->seed, c->rounds);
    g_auto(GStrv) etms = g_strsplit(ran->out, "\n", -1);
    Totals totals = {0};

    ASSERT_STATUS(ran, 0);
    g_assert_cmpuint(g_strv_length(etms), ==, CPUS + 1);
    for (unsigned cpu = 0; cpu < CPUS; cpu++) {
        check_cpu(cpu, etms[cpu], &totals);
    }
    g_test_message("%" PRIu64 " instructions agree, %" PRIu64 " in the kernel",
                   totals.instructions, totals.in_kernel);
    g_assert_cmpuint(totals.instructions, >=, c->least_instructions);
    g_assert_cmpuint(totals.in_kernel, >, c->least_instructions / 10);
    g_assert_cmpuint(totals.instructions - totals.in_kernel, >,
                     c->least_instructions / 10);
    for (size_t i = 0; i < G_N_ELEMENTS(covered); i++) {
        g_test_message("%" PRIu64 " exceptions of type %d",
                       totals.exceptions[covered[i]], covered[i]);
        g_assert_cmpuint(totals.exceptions[covered[i]], >, 0);
    }
}

int main(int argc, char **argv)
{
    drive_init(&argc, &argv);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_test_add_data_func(cases[i].name, &cases[i], test_oracle);
    }
    return g_test_run();
}
