/*
 * TRBE where Linux does not take it. Register values are restated from the
 * manual.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/trbe-rig.h"

#define MODE_WRAP 0x2
#define MODE_CIRCULAR 0x6
#define STATUS_FILLED 0x520001 /* IRQ, WRAP, S, and BSC 1 */

/* A byte holds 24 taken branches, so this is more than the whole buffer. */
#define MANY_BLOCKS (30 * RIG_BUFFER_SIZE)

static bool count_range(void *total, const ocsd_generic_trace_elem *element,
                        G_GNUC_UNUSED size_t offset)
{
    if (element->elem_type == OCSD_GEN_TRC_ELEM_INSTR_RANGE) {
        *(uint64_t *)total += element->num_instr_range;
    }
    return true;
}

static uint64_t decode(TrbeRig *t, uint64_t start, uint64_t end)
{
    CsComponent *ete = &t->cpu->etm.component;
    uint64_t instructions = 0;
    Decoder decoder = {
        .registers = {cs_read(ete, TRCCONFIGR), 1, cs_read(ete, 0x1e0),
                      cs_read(ete, 0x1e4), cs_read(ete, 0x1e8),
                      cs_read(ete, 0xfbc)},
        .opaque = &instructions,
        .read_opcode = rig_read_opcode,
        .element = count_range,
        .is_raw = true,
    };

    g_assert_true(
        decoder_run(&decoder, &t->buffer.ram[start - RIG_BUFFER], end - start));
    return instructions;
}

/* However little room there is, it holds all that ran before the interrupt. */
static void check_every_room(TrbeRig *t)
{
    rig_enable(t->cpu, true);
    for (uint64_t room = 1; room < 1500; room++) {
        uint64_t before = t->cpu->instructions;

        trbe_rig_restart(t, RIG_BUFFER_END - room, RIG_BUFFER_END);
        while (!t->buffer.line) {
            rig_run(t->cpu, 1);
        }
        g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBSR), ==, STATUS_FILLED);
        g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBPTR), ==, RIG_BUFFER);
        g_assert_cmpuint(decode(t, RIG_BUFFER_END - room, RIG_BUFFER_END), ==,
                         t->cpu->instructions - before);
    }
}

static void test_fill(TrbeRig *t, G_GNUC_UNUSED const void *unused)
{
    check_every_room(t);
}

/* Branch broadcast, cycle counts and timestamps. */
static void test_fill_by_waypoints(TrbeRig *t, G_GNUC_UNUSED const void *unused)
{
    cs_write(&t->cpu->etm.component, TRCCONFIGR, 0x818);
    check_every_room(t);
}

static void check_wrapping(TrbeRig *t, uint64_t mode, uint64_t status)
{
    trbe_rig_restart(t, RIG_BUFFER, RIG_BUFFER_END | mode);
    rig_enable(t->cpu, true);
    rig_run(t->cpu, MANY_BLOCKS);
    g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBSR), ==, status);
    g_assert_cmpint(t->buffer.line, ==, mode == MODE_WRAP);
    g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBPTR), >, RIG_BUFFER);
}

static void test_wrap(TrbeRig *t, G_GNUC_UNUSED const void *unused)
{
    check_wrapping(t, MODE_WRAP, 0x500000);
    check_wrapping(t, MODE_CIRCULAR, 0x100000);
}

static void test_fault(TrbeRig *t, G_GNUC_UNUSED const void *unused)
{
    trbe_rig_restart(t, RIG_BUFFER, RIG_BUFFER_END + BUFFER_PAGE_SIZE);
    rig_enable(t->cpu, true);
    rig_run(t->cpu, MANY_BLOCKS);
    buffer_rig_expect(&t->buffer, "the buffer is not mapped");
    g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBSR), ==, RIG_FAULT | 0x420000);
    g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBPTR), ==, RIG_BUFFER_END);
    g_assert_true(t->buffer.line);
}

static void test_mistakes(TrbeRig *t, G_GNUC_UNUSED const void *unused)
{
    trbe_rig_restart(t, RIG_BUFFER_END, RIG_BUFFER_END);
    buffer_rig_expect(&t->buffer, "TRBPTR_EL1: not from the base");
    trbe_rig_restart(t, RIG_BUFFER, RIG_BUFFER_END | 0x4);
    buffer_rig_expect(&t->buffer, "TRBLIMITR_EL1: the mode is reserved");
    trbe_rig_write(t, TRBE_TRBPTR, RIG_BUFFER + 1);
    buffer_rig_expect(&t->buffer, "a register was written while");
    g_assert_cmphex(trbe_read(&t->trbe, TRBE_TRBPTR), ==, RIG_BUFFER);
    rig_enable(t->cpu, true);
    trbe_rig_write(t, TRBE_TRBLIMITR, RIG_BUFFER_END);
    buffer_rig_expect(&t->buffer, "TRBLIMITR_EL1: disabled while the ETE");
}

#define TRBE_TEST(path, function)                              \
    g_test_add(path, TrbeRig, NULL, trbe_rig_set_up, function, \
               trbe_rig_tear_down)

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    TRBE_TEST("/trbe/fill", test_fill);
    TRBE_TEST("/trbe/fill-by-waypoints", test_fill_by_waypoints);
    TRBE_TEST("/trbe/wrap", test_wrap);
    TRBE_TEST("/trbe/fault", test_fault);
    TRBE_TEST("/trbe/mistakes", test_mistakes);
    return g_test_run();
}
