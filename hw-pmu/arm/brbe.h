/*
 * One CPU's Branch Record Buffer Extension, as a unit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_PMU_ARM_BRBE_H
#define HW_PMU_ARM_BRBE_H

#include "hw-common/arm/exception.h"
#include "hw-pmu/arm/pmuv3.h"
#include "hw-pmu/arm/regime.h"

#define BRBE_MAX_RECORDS 64
#define BRBE_BANK_RECORDS 32

/* The three registers of a record, in the order of their encodings. */
typedef enum BrbePart {
    BRBE_INFO,
    BRBE_SOURCE,
    BRBE_TARGET,
    BRBE_PARTS
} BrbePart;

typedef enum BrbeRegister {
    BRBE_BRBCR_EL1,
    BRBE_BRBCR_EL2,
    BRBE_BRBFCR,
    BRBE_BRBTS,
    BRBE_INJECTED, /* and those that follow, by BrbePart */
    BRBE_REGISTERS = BRBE_INJECTED + BRBE_PARTS
} BrbeRegister;

typedef struct Brbe Brbe;

typedef struct BrbeHost {
    unsigned (*level)(Brbe *brbe);
    uint64_t (*timestamp)(Brbe *brbe, bool is_virtual);
    ArmException (*exception_type)(Brbe *brbe, const Flow *flow);
    /* The guest has broken a @rule, which is a constant string. */
    void (*mistake)(Brbe *brbe, const char *rule);
} BrbeHost;

struct Brbe {
    Unit unit; /* first, so that the unit's operations can cast it */

    /* Set these, and then call brbe_init(). */
    const BrbeHost *host;
    Pmuv3 *pmu;
    const Regime *regime; /* after a change, call brbe_restart() */
    unsigned size;        /* in records: 8, 16, 32 or 64 */

    uint64_t regs[BRBE_REGISTERS];
    uint64_t records[BRBE_MAX_RECORDS][BRBE_PARTS];
    uint32_t newest; /* the place in that ring */
    bool in_aarch32;

    /* What follows from the registers. */
    unsigned levels; /* a bit for each that is recorded now */
    uint16_t
        branches[FLOW_KINDS]; /* each kind's info, or 0 if it is filtered */
    bool counts_cycles, marks_mispredictions;

    bool knows_cycles;   /* there has been no gap since the newest record */
    uint64_t cycles;     /* at that record */
    bool owes_timestamp; /* of a freeze */
};

/* Add BRBE to the units of its PMU's CPU, and reset it. */
void brbe_init(Brbe *brbe);
void brbe_reset(Brbe *brbe);

uint64_t brbe_brbidr0(const Brbe *brbe);

/* A write draws up a new budget. */
uint64_t brbe_read(Brbe *brbe, BrbeRegister reg);
void brbe_write(Brbe *brbe, BrbeRegister reg, uint64_t value);

/* A register of record @n in the selected bank. Record 0 is the newest. */
uint64_t brbe_read_record(const Brbe *brbe, unsigned n, BrbePart part);

/* The instructions BRB IALL and BRB INJ. */
void brbe_invalidate(Brbe *brbe);
void brbe_inject(Brbe *brbe);

/* The registers or the regime have changed. */
void brbe_restart(Brbe *brbe);

#endif
