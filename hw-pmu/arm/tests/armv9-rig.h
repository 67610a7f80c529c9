/*
 * A bench for SPE and BRBE: a CPU at EL2 with VHE, which runs made-up code.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_TESTS_ARMV9_RIG_H
#define HW_PMU_ARM_TESTS_ARMV9_RIG_H

#include "hw-pmu/arm/brbe.h"
#include "hw-pmu/arm/spe.h"
#include "tests/buffer-rig.h"

#define RIG_TIME 1234
#define RIG_DATA 0x100000 /* a load reads so far beyond its own address */

typedef struct Armv9Rig {
    Units units;
    Pmuv3 pmu;
    Regime regime;
    Spe spe;
    Brbe brbe;
    BufferRig buffer; /* it takes BRBE's mistakes too */
    unsigned level;
    uint64_t retired; /* instruction n lies at 4n */
} Armv9Rig;

void armv9_rig_set_up(Armv9Rig *rig, const void *unused);
void armv9_rig_tear_down(Armv9Rig *rig, const void *unused);

#define ARMV9_TEST(path, function)                               \
    g_test_add(path, Armv9Rig, NULL, armv9_rig_set_up, function, \
               armv9_rig_tear_down)

/* Run so many loads, as careful blocks. */
void armv9_rig_run(Armv9Rig *rig, uint64_t instructions);

/*
 * Run a block of @length loads as the probe would, each from its own address.
 * A fault cuts it short after @ran of them. Returns whether it was quick.
 */
bool armv9_rig_run_block(Armv9Rig *rig, unsigned length, unsigned ran);

/* A branch; or an exception or its return, to @level. */
void armv9_rig_flow(Armv9Rig *rig, FlowKind kind, unsigned level, uint64_t from,
                    uint64_t to);

#endif
