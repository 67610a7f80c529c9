/*
 * The bench for the unit tests and the fuzzer of SPE and BRBE.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/tests/armv9-rig.h"

#include "cpu-model/quick.h"
#include "cpu-model/tests/rig.h"

static const Recipe load = {.length = 4, .flags = INSN_LOADS, .size = {8}};
static Armv9Rig *the_rig;

static void ignore_interrupt(G_GNUC_UNUSED Pmuv3 *pmu)
{
}

static void ignore_event(G_GNUC_UNUSED Pmuv3 *pmu, G_GNUC_UNUSED uint32_t code)
{
}

static void ignore_limit(G_GNUC_UNUSED Pmuv3 *pmu,
                         G_GNUC_UNUSED Pmuv3Limit limit)
{
}

static void describe_cpu(G_GNUC_UNUSED Spe *spe, G_GNUC_UNUSED unsigned level,
                         SpeExtras *extras)
{
    extras->context[0] = 1;
    extras->context[1] = 2;
    extras->vector_bytes = 16;
}

static uint64_t spe_time(G_GNUC_UNUSED Spe *spe, bool is_virtual)
{
    return RIG_TIME + !is_virtual;
}

static bool physical(G_GNUC_UNUSED Spe *spe, uint64_t address, uint64_t *result)
{
    *result = address + 1;
    return true;
}

static unsigned level(G_GNUC_UNUSED Brbe *brbe)
{
    return the_rig->level;
}

static uint64_t brbe_time(G_GNUC_UNUSED Brbe *brbe, bool is_virtual)
{
    return RIG_TIME + !is_virtual;
}

static ArmException exception_type(G_GNUC_UNUSED Brbe *brbe,
                                   G_GNUC_UNUSED const Flow *flow)
{
    return ARM_EXCEPTION_IRQ;
}

static void mistake(G_GNUC_UNUSED Brbe *brbe, const char *rule)
{
    the_rig->buffer.mistake = rule;
}

void armv9_rig_set_up(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    static const Pmuv3Host pmu_host = {ignore_interrupt, ignore_event,
                                       ignore_limit};
    static const SpeHost spe_host = {describe_cpu, spe_time, physical};
    static const BrbeHost brbe_host = {level, brbe_time, exception_type,
                                       mistake};

    the_rig = rig;
    retire_set_core(&rig->units.retire, &neoverse_n2_timing, rig_map);
    buffer_rig_init(&rig->buffer);
    rig->regime = (Regime){true, true, true};
    rig->pmu = (Pmuv3){.core = &arm_neoverse_n2,
                       .host = &pmu_host,
                       .units = &rig->units,
                       .pmcr_id = 0x3000,
                       .has_el2 = true};
    rig->spe = (Spe){.host = &spe_host,
                     .buffer = &rig->buffer.port,
                     .pmu = &rig->pmu,
                     .regime = &rig->regime};
    rig->brbe = (Brbe){.host = &brbe_host,
                       .pmu = &rig->pmu,
                       .regime = &rig->regime,
                       .size = BRBE_MAX_RECORDS};
    pmuv3_init(&rig->pmu);
    spe_init(&rig->spe);
    brbe_init(&rig->brbe);
}

void armv9_rig_tear_down(Armv9Rig *rig, G_GNUC_UNUSED const void *unused)
{
    buffer_rig_expect(&rig->buffer, NULL);
    timing_destroy(&rig->units.retire.timing);
}

void armv9_rig_run(Armv9Rig *rig, uint64_t instructions)
{
    Retire *r = &rig->units.retire;

    for (; instructions > 0; instructions--) {
        r->pc = 4 * ++rig->retired;
        r->block = rig_block(r->pc, rig->level, &neoverse_n2_timing, &load, 1);
        r->addresses[0] = RIG_DATA + r->pc;
        retire_insn(r, SIGNAL_NOT_BRANCH, r->pc + 4);
        retire_leave(r);
        if (budget_is_spent(r) && units_update(&rig->units)) {
            units_serve(&rig->units);
        }
    }
}

bool armv9_rig_run_block(Armv9Rig *rig, unsigned length, unsigned ran)
{
    Retire *r = &rig->units.retire;
    Recipe loads[BLOCK_MAX_INSNS];
    const Block *block;

    if (r->insns_left < (int)length) {
        g_assert_false(units_update(&rig->units));
    }
    if (r->insns_left < (int)length) {
        armv9_rig_run(rig, ran);
        return false;
    }
    r->account += retire_charge((int)length, 0);
    r->pc = 4 * (rig->retired + 1);
    rig->retired += ran;
    for (unsigned i = 0; i < length; i++) {
        loads[i] = load;
        r->addresses[i] = RIG_DATA + r->pc + UINT64_C(4) * i;
    }
    block = rig_block(r->pc, rig->level, &neoverse_n2_timing, loads, length);
    if (ran < length) {
        r->block = block;
        retire_reach(r, r->pc + UINT64_C(4) * ran);
        retire_leave(r);
    } else {
        quick_function(block, SIGNAL_NOT_BRANCH)(r, block, r->pc + block->size);
    }
    return true;
}

void armv9_rig_flow(Armv9Rig *rig, FlowKind kind, unsigned level, uint64_t from,
                    uint64_t to)
{
    Flow flow = {.from = from,
                 .to = to,
                 .kind = kind,
                 .from_level = rig->level,
                 .to_level = level};

    rig->level = level;
    units_flow(&rig->units, &flow);
}
