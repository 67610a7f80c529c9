/*
 * The bench of rig.h, whose first trace unit is an ETE with a TRBE.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_TESTS_TRBE_RIG_H
#define HW_CORESIGHT_TESTS_TRBE_RIG_H

#include "hw-coresight/tests/rig.h"
#include "hw-coresight/trbe.h"
#include "tests/buffer-rig.h"

typedef struct TrbeRig {
    Rig rig;
    RigCpu *cpu;
    Trbe trbe;
    BufferRig buffer;
} TrbeRig;

void trbe_rig_set_up(TrbeRig *t, const void *unused);
void trbe_rig_tear_down(TrbeRig *t, const void *unused);

void trbe_rig_write(TrbeRig *t, TrbeRegister reg, uint64_t value);

/* As Linux does, with TRFCR's help. @limitr has the mode, but not the enable.
 */
void trbe_rig_restart(TrbeRig *t, uint64_t pointer, uint64_t limitr);

#endif
