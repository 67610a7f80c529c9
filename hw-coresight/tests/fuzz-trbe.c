/*
 * A libFuzzer target: any accesses to the registers of a TRBE and its ETE,
 * while the CPU runs. The line must follow the status, and a stop must be for
 * good.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tests/trbe-rig.h"
#include "tests/fuzz-input.h"

#define TRBSR_IRQ (1 << 22)

static void check_stop(TrbeRig *t, unsigned blocks)
{
    bool stopped = t->trbe.regs[TRBE_TRBSR] & BUFFER_S;
    uint64_t pointer = t->trbe.regs[TRBE_TRBPTR];

    rig_run(t->cpu, blocks);
    g_assert_true(!stopped || trbe_read(&t->trbe, TRBE_TRBPTR) == pointer);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Input input = {data, size};
    g_autofree TrbeRig *t = g_new0(TrbeRig, 1);

    trbe_rig_set_up(t, NULL);
    while (input.size > 0) {
        uint32_t choice = take(&input, 1);
        uint64_t near = RIG_BUFFER + take(&input, 2) % (2 * RIG_BUFFER_SIZE);

        if (choice < 64) {
            trbe_rig_write(t, choice % TRBE_REGISTERS,
                           choice & 32 ? near : take(&input, 8));
        } else if (choice < 96) {
            trbe_rig_restart(t, near, RIG_BUFFER + take(&input, 2));
        } else if (choice < 128) {
            cs_write(&t->cpu->etm.component, near % 0x500 & ~3u,
                     take(&input, 4));
        } else if (choice < 160) {
            rig_enable(t->cpu, choice & 1);
        } else {
            check_stop(t, near % 2048);
        }
        g_assert_cmpint(t->buffer.line, ==,
                        !!(t->trbe.regs[TRBE_TRBSR] & TRBSR_IRQ));
    }
    g_assert_true(etm_state_loaded(&t->cpu->etm));
    g_string_truncate(rig_errors, 0);
    t->buffer.mistake = NULL;
    trbe_rig_tear_down(t, NULL);
    return 0;
}
