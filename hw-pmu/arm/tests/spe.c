/*
 * SPE where Linux does not take it. Register values are restated from the
 * manual.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "guest-tests/arm/spe-reader.h"
#include "hw-pmu/arm/tests/armv9-rig.h"

#define PERIOD UINT64_C(257)
#define EVERY_EXTRA 0x78 /* CX, PA, TS and PCT */

static void start(Armv9Rig *rig, uint64_t pointer, uint64_t limit)
{
    spe_write(&rig->spe, SPE_PMSIRR, 256);
    spe_write(&rig->spe, SPE_PMBPTR, pointer);
    spe_write(&rig->spe, SPE_PMBLIMITR, limit | 1);
    spe_write(&rig->spe, SPE_PMSCR_EL2, 1);
}

static SpeReader written(Armv9Rig *rig)
{
    return (SpeReader){rig->buffer.ram,
                       rig->buffer.ram +
                           (spe_read(&rig->spe, SPE_PMBPTR) - RIG_BUFFER),
                       false};
}

static Sample next(SpeReader *reader)
{
    Sample sample;

    g_assert_true(spe_next(reader, &sample));
    return sample;
}

static void test_counter(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    SpeReader reader;

    start(rig, RIG_BUFFER, RIG_BUFFER_END);
    armv9_rig_run(rig, 11);
    g_assert_cmpuint(spe_read(&rig->spe, SPE_PMSICR), ==, 246);
    rig->level = 2;
    armv9_rig_run(rig, 1000);
    rig->level = 0;
    armv9_rig_run(rig, 246 + PERIOD);
    reader = written(rig);
    g_assert_cmphex(next(&reader).pc, ==, 4 * (1000 + PERIOD));
    g_assert_cmphex(next(&reader).pc, ==, 4 * (1000 + 2 * PERIOD));
    g_assert_cmpuint(spe_read(&rig->spe, SPE_PMSICR), ==, 0);
}

static uint64_t jittered_pc(Armv9Rig *rig, uint64_t seed)
{
    SpeReader reader;

    rig->spe.seed = seed;
    rig->retired = 0;
    spe_reset(&rig->spe);
    start(rig, RIG_BUFFER, RIG_BUFFER_END);
    spe_write(&rig->spe, SPE_PMSIRR, 256 | 1);
    armv9_rig_run(rig, 1024);
    reader = written(rig);
    next(&reader);
    return next(&reader).pc;
}

static void test_seed(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    uint64_t first = jittered_pc(rig, 1);

    g_assert_cmphex(jittered_pc(rig, 2), !=, first);
    g_assert_cmphex(jittered_pc(rig, 1), ==, first);
}

static void test_full_buffer(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    uint64_t end;

    start(rig, RIG_BUFFER_END - 64, RIG_BUFFER_END);
    armv9_rig_run(rig, PERIOD - 1);
    g_assert_false(rig->buffer.line);
    armv9_rig_run(rig, 1);
    g_assert_true(rig->buffer.line);
    g_assert_cmphex(spe_read(&rig->spe, SPE_PMBSR), ==, 0x20001);
    end = spe_read(&rig->spe, SPE_PMBPTR);
    armv9_rig_run(rig, 2 * PERIOD);
    g_assert_cmphex(spe_read(&rig->spe, SPE_PMBPTR), ==, end);

    spe_write(&rig->spe, SPE_PMBPTR, RIG_BUFFER);
    spe_write(&rig->spe, SPE_PMBSR, 0);
    g_assert_false(rig->buffer.line);
    armv9_rig_run(rig, PERIOD);
    g_assert_cmphex(spe_read(&rig->spe, SPE_PMBPTR), >, RIG_BUFFER);
}

/*
 * Run blocks of any length, at two levels of which one is sampled, until the
 * buffer interrupts. Only a careful block can stop for that.
 */
static void run_blocks_to_interrupt(Armv9Rig *rig, GArray *sampled_pcs)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    uint64_t counted = 0;
    unsigned careful = 0;

    while (!rig->buffer.line) {
        unsigned length = g_rand_int_range(random, 1, BLOCK_MAX_INSNS + 1);
        unsigned ran = g_rand_int_range(random, 0, 4 * (int)length);
        uint64_t first = rig->retired + 1;
        bool is_quick;

        rig->level = g_rand_boolean(random) ? 0 : 2;
        is_quick = armv9_rig_run_block(rig, length, MIN(ran, length));
        g_assert_false(is_quick && rig->buffer.line);
        careful += !is_quick;
        for (uint64_t n = first; rig->level == 0 && n <= rig->retired; n++) {
            uint64_t pc = 4 * n;

            if (++counted % PERIOD == 0) {
                g_array_append_val(sampled_pcs, pc);
            }
        }
    }
    g_assert_cmpuint(careful, <, sampled_pcs->len / 4);
}

static void test_quick_blocks(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    g_autoptr(GArray) pcs = g_array_new(false, false, sizeof(uint64_t));
    SpeReader reader;

    start(rig, RIG_BUFFER, RIG_BUFFER_END);
    run_blocks_to_interrupt(rig, pcs);
    reader = written(rig);
    for (guint i = 0; i < pcs->len; i++) {
        Sample sample = next(&reader);

        g_assert_cmphex(sample.pc, ==, g_array_index(pcs, uint64_t, i));
        g_assert_cmphex(sample.address, ==, RIG_DATA + sample.pc);
    }
    g_assert_true(reader.next == reader.end);
}

static void test_quick_fault(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    g_autoptr(GArray) pcs = g_array_new(false, false, sizeof(uint64_t));

    start(rig, RIG_BUFFER, RIG_BUFFER_END + BUFFER_PAGE_SIZE);
    run_blocks_to_interrupt(rig, pcs);
    buffer_rig_expect(&rig->buffer, "the buffer is not mapped");
}

/* DL says that the last record is cut short. */
static void test_fault(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    start(rig, RIG_BUFFER_END - 10, RIG_BUFFER_END + BUFFER_PAGE_SIZE);
    armv9_rig_run(rig, PERIOD);
    buffer_rig_expect(&rig->buffer, "the buffer is not mapped");
    g_assert_cmphex(spe_read(&rig->spe, SPE_PMBSR), ==, RIG_FAULT | 0xa0000);
    g_assert_cmphex(spe_read(&rig->spe, SPE_PMBPTR), ==, RIG_BUFFER_END);
}

/* A guest's buffer holds nothing physical unless the hypervisor allows it. */
static void test_guest(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    SpeReader reader;
    Sample sample;

    rig->regime = (Regime){.has_el2 = true};
    start(rig, RIG_BUFFER, RIG_BUFFER_END);
    spe_write(&rig->spe, SPE_PMSCR_EL1, 1 | EVERY_EXTRA);
    spe_write(&rig->spe, SPE_PMSCR_EL2, 2);
    armv9_rig_run(rig, PERIOD);
    rig->level = 2;
    armv9_rig_run(rig, PERIOD);
    rig->level = 0;
    spe_write(&rig->spe, SPE_PMSCR_EL2, EVERY_EXTRA);
    armv9_rig_run(rig, PERIOD);

    reader = written(rig);
    sample = next(&reader);
    g_assert_true(sample.context[0] == 1 && !sample.context[1]);
    g_assert_true(sample.time == RIG_TIME && !sample.physical);
    sample = next(&reader);
    g_assert_true(sample.context[0] == 1 && sample.context[1] == 2);
    g_assert_cmpuint(sample.time, ==, RIG_TIME + 1);
    g_assert_cmphex(sample.physical, ==, RIG_DATA + sample.pc + 1);
    g_assert_false(spe_next(&reader, &sample));
}

static void test_mistakes(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    start(rig, RIG_BUFFER, RIG_BUFFER_END);
    spe_write(&rig->spe, SPE_PMSIRR, 0);
    buffer_rig_expect(&rig->buffer, "PMSIRR_EL1");
    spe_write(&rig->spe, SPE_PMSFCR, 2);
    buffer_rig_expect(&rig->buffer, "PMSFCR_EL1");
    spe_write(&rig->spe, SPE_PMSFCR, 0);
    spe_write(&rig->spe, SPE_PMBPTR, RIG_BUFFER_END - 63);
    buffer_rig_expect(&rig->buffer, "PMBPTR_EL1");
    armv9_rig_run(rig, PERIOD);
    g_assert_cmphex(spe_read(&rig->spe, SPE_PMBPTR), ==, RIG_BUFFER_END - 63);
    g_assert_true(rig->buffer.line);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ARMV9_TEST("/spe/counter", test_counter);
    ARMV9_TEST("/spe/seed", test_seed);
    ARMV9_TEST("/spe/full-buffer", test_full_buffer);
    ARMV9_TEST("/spe/fault", test_fault);
    ARMV9_TEST("/spe/quick-blocks", test_quick_blocks);
    ARMV9_TEST("/spe/quick-fault", test_quick_fault);
    ARMV9_TEST("/spe/guest", test_guest);
    ARMV9_TEST("/spe/mistakes", test_mistakes);
    return g_test_run();
}
