/*
 * A libFuzzer target: any writes to the registers of SPE, BRBE and their PMU,
 * while a CPU runs. SPE must stay below its limit, and a pause must hold.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/tests/armv9-rig.h"
#include "tests/fuzz-input.h"

#define BRBFCR_PAUSED 0x80

static void run(Armv9Rig *rig, uint64_t instructions)
{
    const uint64_t *regs = rig->spe.regs;
    uint64_t before = regs[SPE_PMBPTR];

    armv9_rig_run(rig, instructions);
    g_assert_true(regs[SPE_PMBPTR] == before ||
                  regs[SPE_PMBPTR] <= (regs[SPE_PMBLIMITR] & BUFFER_PAGE));
    g_assert_cmpint(rig->buffer.line, ==, !!(regs[SPE_PMBSR] & BUFFER_S));
}

static void branch(Armv9Rig *rig, uint32_t choice)
{
    FlowKind kind = 1 + choice % (FLOW_KINDS - 1);
    bool paused = brbe_read(&rig->brbe, BRBE_BRBFCR) & BRBFCR_PAUSED;
    uint32_t newest = rig->brbe.newest;

    armv9_rig_flow(rig, kind,
                   kind >= FLOW_EXCEPTION ? choice / 16 % RETIRE_LEVELS
                                          : rig->level,
                   4, 8);
    g_assert_true(!paused || rig->brbe.newest == newest);
    brbe_read_record(&rig->brbe, choice % BRBE_BANK_RECORDS,
                     choice % BRBE_PARTS);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, size};
    g_autofree Armv9Rig *rig = g_new0(Armv9Rig, 1);
    uint32_t regime = take(&input, 1);

    armv9_rig_set_up(rig, NULL);
    rig->regime = (Regime){regime & 1, regime & 2, regime & 4};
    spe_write(&rig->spe, SPE_PMBPTR, RIG_BUFFER_END - take(&input, 1));
    spe_write(&rig->spe, SPE_PMBLIMITR, RIG_BUFFER_END | 1);
    for (int steps = 0; input.size > 0 && steps < 64; steps++) {
        uint32_t choice = take(&input, 1);
        uint64_t value = take(&input, 1 + take(&input, 1) % 8);

        if (choice < 96) {
            spe_write(&rig->spe, choice % SPE_REGISTERS, value);
        } else if (choice < 144) {
            brbe_write(&rig->brbe, choice % BRBE_REGISTERS, value);
        } else if (choice < 176) {
            pmuv3_write(&rig->pmu, 2, choice % (PMUV3_MDCR_EL2 + 1), choice % 2,
                        value);
        } else if (choice < 184) {
            (choice % 2 ? brbe_inject : brbe_invalidate)(&rig->brbe);
        } else if (choice < 240) {
            branch(rig, value);
        } else {
            run(rig, value % 300);
        }
    }
    rig->buffer.mistake = NULL;
    armv9_rig_tear_down(rig, NULL);
    return 0;
}
