/*
 * OpenCSD's decode, an instruction at a time beside the plugin's log.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/oracle-follow.h"

#include <inttypes.h>
#include <stdio.h>

#include "guest-tests/arm/markers.h"
#include "hw-common/arm/exception.h"
#include "trace-truth/format/image.h"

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

char *oracle_plugin(void)
{
    g_autofree char *library = built("hw-coresight/tests/liboracle-plugin.so");

    return g_strconcat(library, ",dir=.", NULL);
}

GBytes *oracle_take(unsigned cpu, const char *suffix)
{
    g_autofree char *path = g_strdup_printf("cpu%u.%s", cpu, suffix);
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, NULL);

    g_assert_nonnull(file);
    g_assert_cmpint(remove(path), ==, 0);
    return g_mapped_file_get_bytes(file);
}

GArray *oracle_instructions(GBytes *log, bool with_kernel)
{
    GArray *instructions = g_array_new(false, false, sizeof(Retired));
    const Retired *all = g_bytes_get_data(log, NULL);

    for (size_t i = 0; i < g_bytes_get_size(log) / sizeof(*all); i++) {
        if (all[i].opcode > EXCEPTION_BY_BRK &&
            (with_kernel || !(all[i].address >> 63))) {
            g_array_append_vals(instructions, &all[i], 1);
        }
    }
    return instructions;
}

void oracle_follow(unsigned cpu, const GArray *instructions, Decoder decoder,
                   GBytes *trace, Totals *totals)
{
    g_autoptr(GHashTable) image = image_new();
    Follower follower = {
        .cpu = cpu,
        .log = (const Retired *)instructions->data,
        .length = instructions->len,
        .image = image,
        .totals = totals,
    };

    decoder.opaque = &follower;
    decoder.read_opcode = read_opcode;
    decoder.element = take_element;
    g_assert_cmpuint(follower.length, >, 2);
    load_code(&follower);
    decoder_run(&decoder, g_bytes_get_data(trace, NULL),
                g_bytes_get_size(trace));
    g_assert_cmpuint(follower.position, ==, follower.length);
}

void oracle_check_coverage(const Totals *totals, uint64_t least_instructions)
{
    static const ArmException covered[] = {ARM_EXCEPTION_CALL,
                                           ARM_EXCEPTION_TRAP,
                                           ARM_EXCEPTION_INSTRUCTION_DEBUG,
                                           ARM_EXCEPTION_DATA_FAULT,
                                           ARM_EXCEPTION_INSTRUCTION_FAULT,
                                           ARM_EXCEPTION_IRQ};

    g_test_message("%" PRIu64 " instructions agree, %" PRIu64 " in the kernel",
                   totals->instructions, totals->in_kernel);
    g_assert_cmpuint(totals->instructions, >=, least_instructions);
    g_assert_cmpuint(totals->in_kernel, >, least_instructions / 10);
    g_assert_cmpuint(totals->instructions - totals->in_kernel, >,
                     least_instructions / 10);
    for (size_t i = 0; i < G_N_ELEMENTS(covered); i++) {
        g_test_message("%" PRIu64 " exceptions of type %d",
                       totals->exceptions[covered[i]], covered[i]);
        g_assert_cmpuint(totals->exceptions[covered[i]], >, 0);
    }
}
