/*
 * One CPU's Statistical Profiling Extension, version 1.2, as a unit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_SPE_H
#define HW_PMU_ARM_SPE_H

#include "hw-common/arm/buffer.h"
#include "hw-pmu/arm/pmuv3.h"
#include "hw-pmu/arm/regime.h"
#include "hw-pmu/arm/spe-record.h"

typedef enum SpeRegister {
    SPE_PMSCR_EL1,
    SPE_PMSCR_EL2,
    SPE_PMSNEVFR,
    SPE_PMSICR,
    SPE_PMSIRR,
    SPE_PMSFCR,
    SPE_PMSEVFR,
    SPE_PMSLATFR,
    SPE_PMBLIMITR,
    SPE_PMBPTR,
    SPE_PMBSR,
    SPE_REGISTERS
} SpeRegister;

typedef struct Spe Spe;

typedef struct SpeHost {
    /* Fill in the context IDs, the next level, and @level's vector length. */
    void (*describe_cpu)(Spe *spe, unsigned level, SpeExtras *extras);
    uint64_t (*timestamp)(Spe *spe, bool is_virtual);
    /* Of an address that the latest instruction used; false if it has none. */
    bool (*physical)(Spe *spe, uint64_t address, uint64_t *physical);
} SpeHost;

struct Spe {
    Unit unit; /* first, so that the unit's operations can cast it */

    /* Set these, and then call spe_init(). */
    const SpeHost *host;
    BufferPort *buffer;
    Pmuv3 *pmu;
    const Regime *regime; /* around a change: spe_count(), spe_restart() */
    uint64_t seed;

    uint64_t regs[SPE_REGISTERS];
    uint64_t random; /* its top byte is the next interval's jitter */
    Meter meter;     /* of the instructions at the levels that are sampled */
    bool is_due;     /* the latest of them is to be sampled */
    bool has_stored; /* some record, with these settings */
    Looker looker;
};

/* Add SPE to the units of its PMU's CPU, and reset it. */
void spe_init(Spe *spe);
void spe_reset(Spe *spe);

uint64_t spe_pmsidr(void);

/* A write draws up a new budget. */
uint64_t spe_read(Spe *spe, SpeRegister reg);
void spe_write(Spe *spe, SpeRegister reg, uint64_t value);

/* Bring PMSICR up to date. */
void spe_count(Spe *spe);

/* The registers or the regime have changed. */
void spe_restart(Spe *spe);

#endif
