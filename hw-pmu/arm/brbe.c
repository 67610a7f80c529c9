/*
 * BRBE keeps the latest taken branches, exceptions and exception returns. BRBCR
 * says at which levels, and BRBFCR which types of branch. Of a change of level
 * it shows only the side that is recorded. It can pause itself when an event
 * counter overflows, which here is right after the instruction that overflowed
 * it.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487): "The Branch
 * Record Buffer Extension".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/brbe.h"

#include <string.h>

#include "hw-common/fields.h"

#define BRBCR_CC REG_BIT(3)
#define BRBCR_MPRED REG_BIT(4)
#define BRBCR_TS REG_FIELD(6, 5)
#define BRBCR_FZP REG_BIT(8)
#define BRBCR_ERTN REG_BIT(22)
#define BRBCR_EXCEPTION REG_BIT(23)
#define BRBCR_MASK                                                     \
    (REGIME_USER | REGIME_KERNEL | BRBCR_CC | BRBCR_MPRED | BRBCR_TS | \
     BRBCR_FZP | BRBCR_ERTN | BRBCR_EXCEPTION)
#define TS_VIRTUAL 1

#define BRBFCR_PAUSED REG_BIT(7)
#define BRBFCR_ENI REG_BIT(16) /* the types are those to leave out */
#define BRBFCR_DIRECT REG_BIT(17)
#define BRBFCR_INDIRECT REG_BIT(18)
#define BRBFCR_RTN REG_BIT(19)
#define BRBFCR_INDCALL REG_BIT(20)
#define BRBFCR_DIRCALL REG_BIT(21)
#define BRBFCR_CONDDIR REG_BIT(22)
#define BRBFCR_TYPES REG_FIELD(22, 17)
#define BRBFCR_BANK REG_FIELD(29, 28)

#define BRBINF_TARGET REG_BIT(0) /* is valid */
#define BRBINF_SOURCE REG_BIT(1)
#define BRBINF_FULL (BRBINF_TARGET | BRBINF_SOURCE)
#define BRBINF_MPRED REG_BIT(5)
#define BRBINF_EL REG_FIELD(7, 6)
#define BRBINF_TYPE REG_FIELD(13, 8)
#define BRBINF_CC_MANTISSA REG_FIELD(39, 32)
#define BRBINF_CC_EXPONENT REG_FIELD(45, 40)
#define BRBINF_CC (BRBINF_CC_MANTISSA | BRBINF_CC_EXPONENT)
#define BRBINF_CCU REG_BIT(46)
#define TYPE_ERET 0x07
#define TYPE_EXCEPTION 0x20 /* and an ArmException */

#define BRBIDR0_CC REG_FIELD(15, 12)
#define CC_20_BITS 5
#define CYCLE_COUNT_BITS 20
#define MANTISSA_BITS 8

static const struct {
    uint32_t filter;
    uint8_t type;
} branch_kinds[FLOW_KINDS] = {
    [FLOW_JUMP] = {BRBFCR_DIRECT, 0x00},
    [FLOW_INDIRECT_JUMP] = {BRBFCR_INDIRECT, 0x01},
    [FLOW_CALL] = {BRBFCR_DIRCALL, 0x02},
    [FLOW_INDIRECT_CALL] = {BRBFCR_INDCALL, 0x03},
    [FLOW_RETURN] = {BRBFCR_RTN, 0x05},
    [FLOW_COND_TAKEN] = {BRBFCR_CONDDIR, 0x08},
};

static bool brbe_records_at(const Brbe *brbe, unsigned level)
{
    return brbe->levels >> level & 1;
}

/* A float: the mantissa has a hidden top bit, unless the exponent is 0. */
static uint64_t brbe_cycles_field(uint64_t cycles)
{
    unsigned exponent;

    if (cycles >> MANTISSA_BITS == 0) {
        return REG_PUT(BRBINF_CC_MANTISSA, cycles);
    }
    if (cycles >> CYCLE_COUNT_BITS) {
        return BRBINF_CC;
    }
    exponent = 64 - MANTISSA_BITS - __builtin_clzll(cycles);
    return REG_PUT(BRBINF_CC_EXPONENT, exponent) |
           REG_PUT(BRBINF_CC_MANTISSA, cycles >> (exponent - 1));
}

static inline void brbe_push(Brbe *brbe, uint64_t info, uint64_t source,
                             uint64_t target)
{
    uint64_t *record;

    brbe->newest = (brbe->newest + 1) % BRBE_MAX_RECORDS;
    record = brbe->records[brbe->newest];
    record[BRBE_INFO] = info;
    record[BRBE_SOURCE] = source;
    record[BRBE_TARGET] = target;
}

static inline uint64_t brbe_take_cycles(Brbe *brbe)
{
    uint64_t now = timing_cycles(&brbe->pmu->units->retire.timing);
    uint64_t field =
        brbe->knows_cycles ? brbe_cycles_field(now - brbe->cycles) : BRBINF_CCU;

    brbe->knows_cycles = brbe->counts_cycles;
    brbe->cycles = now;
    return field;
}

static uint64_t brbe_brbcr_at(const Brbe *brbe, unsigned level)
{
    return level > 2 ? 0
                     : brbe->regs[level == 2 ? BRBE_BRBCR_EL2 : BRBE_BRBCR_EL1];
}

/* Freeze, if an overflow asks for it and the CPU's @level is being recorded. */
static void brbe_consider_freezing(Brbe *brbe, unsigned level)
{
    for (int reserved = 0; reserved <= 1; reserved++) {
        if (brbe_records_at(brbe, level) &&
            brbe_brbcr_at(brbe, 1 + reserved) & BRBCR_FZP &&
            pmuv3_has_overflowed(brbe->pmu, reserved)) {
            brbe->regs[BRBE_BRBFCR] |= BRBFCR_PAUSED;
            brbe->levels = 0;
            brbe->owes_timestamp = true;
        }
    }
}

/* The clock can be read only where I/O is allowed. */
static void brbe_serve(Unit *unit)
{
    Brbe *brbe = (Brbe *)unit;
    uint64_t source = REG_GET(brbe->regs[BRBE_BRBCR_EL2], BRBCR_TS)
                          ?: REG_GET(brbe->regs[BRBE_BRBCR_EL1], BRBCR_TS);

    if (brbe->owes_timestamp) {
        brbe->owes_timestamp = false;
        brbe->regs[BRBE_BRBTS] =
            brbe->host->timestamp(brbe, source == TS_VIRTUAL);
    }
}

static void brbe_change_level(Brbe *brbe, const Flow *flow)
{
    bool returns = flow->kind == FLOW_EXCEPTION_RETURN;
    bool from = brbe_records_at(brbe, flow->from_level) && !brbe->in_aarch32;
    bool to = brbe_records_at(brbe, flow->to_level) && !flow->to_aarch32;
    bool wanted = returns
                      ? brbe_brbcr_at(brbe, flow->from_level) & BRBCR_ERTN
                      : brbe_brbcr_at(brbe, flow->to_level) & BRBCR_EXCEPTION;

    brbe->in_aarch32 = flow->to_aarch32;
    if (wanted && (from || to)) {
        unsigned type =
            returns ? TYPE_ERET
                    : TYPE_EXCEPTION | brbe->host->exception_type(brbe, flow);

        brbe_push(
            brbe,
            REG_PUT(BRBINF_TYPE, type) | (from ? BRBINF_SOURCE : 0) |
                (to ? BRBINF_TARGET | REG_PUT(BRBINF_EL, flow->to_level) : 0) |
                brbe_take_cycles(brbe),
            from ? flow->from : 0, to ? flow->to : 0);
    }
    brbe->knows_cycles &= to;
    brbe_consider_freezing(brbe, flow->to_level);
    brbe_serve(&brbe->unit);
}

static void brbe_flow(Unit *unit, const Flow *flow)
{
    Brbe *brbe = (Brbe *)unit;
    uint64_t info = brbe->branches[flow->kind];

    if (info && brbe->levels) {
        bool missed = flow->mispredicted & brbe->marks_mispredictions;

        brbe_push(brbe,
                  info | REG_PUT(BRBINF_EL, flow->from_level) |
                      REG_PUT(BRBINF_MPRED, missed) | brbe_take_cycles(brbe),
                  flow->from, flow->to);
    } else if (flow->kind >= FLOW_EXCEPTION) {
        brbe_change_level(brbe, flow);
    }
}

/* The PMU comes first among the units, and has caught up. */
static bool brbe_plan(Unit *unit, Retire *r)
{
    Brbe *brbe = (Brbe *)unit;

    if (brbe->levels && brbe->pmu->regs.pmovs) {
        brbe_consider_freezing(brbe, brbe->host->level(brbe));
    }
    if (brbe->counts_cycles || brbe->marks_mispredictions) {
        budget_need_model(r, brbe->levels);
    }
    return brbe->owes_timestamp;
}

/* Returns the WATCH bits that the filter needs. */
static unsigned brbe_apply_filter(Brbe *brbe)
{
    uint64_t brbfcr = brbe->regs[BRBE_BRBFCR];
    uint64_t types = brbfcr & BRBFCR_ENI ? ~brbfcr : brbfcr;
    unsigned watch = WATCH_FAR; /* so that an ERET knows its own address */

    for (FlowKind kind = 0; kind < FLOW_KINDS; kind++) {
        bool wanted = types & branch_kinds[kind].filter;

        brbe->branches[kind] =
            wanted ? REG_PUT(BRBINF_TYPE, branch_kinds[kind].type) | BRBINF_FULL
                   : 0;
        watch |= wanted ? flow_watch_bit(kind) : 0;
    }
    return watch;
}

void brbe_restart(Brbe *brbe)
{
    uint64_t el1 = brbe->regs[BRBE_BRBCR_EL1], el2 = brbe->regs[BRBE_BRBCR_EL2];
    uint64_t both = brbe->regime->has_el2 ? el1 & el2 : el1;
    unsigned watch = brbe_apply_filter(brbe);

    brbe->levels = brbe->regs[BRBE_BRBFCR] & BRBFCR_PAUSED
                       ? 0
                       : regime_levels(brbe->regime, el1, el2);
    brbe->counts_cycles = both & BRBCR_CC;
    brbe->marks_mispredictions = both & BRBCR_MPRED;
    brbe->knows_cycles = false;
    for (unsigned level = 0; level < RETIRE_LEVELS; level++) {
        brbe->unit.watch[level] = brbe_records_at(brbe, level) ? watch : 0;
    }
    units_replan(brbe->pmu->units);
}

uint64_t brbe_read(Brbe *brbe, BrbeRegister reg)
{
    brbe_serve(&brbe->unit);
    return brbe->regs[reg];
}

void brbe_write(Brbe *brbe, BrbeRegister reg, uint64_t value)
{
    static const uint64_t masks[BRBE_REGISTERS] = {
        [BRBE_BRBCR_EL1] = BRBCR_MASK,
        [BRBE_BRBCR_EL2] = BRBCR_MASK,
        [BRBE_BRBFCR] = BRBFCR_PAUSED | BRBFCR_ENI | BRBFCR_TYPES | BRBFCR_BANK,
        [BRBE_BRBTS] = UINT64_MAX,
        [BRBE_INJECTED + BRBE_INFO] = BRBINF_FULL | BRBINF_MPRED | BRBINF_EL |
                                      BRBINF_TYPE | BRBINF_CC | BRBINF_CCU,
        [BRBE_INJECTED + BRBE_SOURCE] = UINT64_MAX,
        [BRBE_INJECTED + BRBE_TARGET] = UINT64_MAX,
    };

    if (reg == BRBE_BRBFCR && REG_GET(value, BRBFCR_BANK) > 1) {
        brbe->host->mistake(brbe,
                            "BRBFCR_EL1: the bank is reserved, and empty");
    }
    brbe_serve(&brbe->unit);
    brbe->regs[reg] = value & masks[reg];
    if (reg <= BRBE_BRBFCR) {
        brbe_restart(brbe);
    }
}

uint64_t brbe_read_record(const Brbe *brbe, unsigned n, BrbePart part)
{
    n += REG_GET(brbe->regs[BRBE_BRBFCR], BRBFCR_BANK) * BRBE_BANK_RECORDS;
    return n < brbe->size
               ? brbe->records[(brbe->newest - n) % BRBE_MAX_RECORDS][part]
               : 0;
}

void brbe_invalidate(Brbe *brbe)
{
    memset(brbe->records, 0, sizeof(brbe->records));
    brbe->knows_cycles = false;
}

void brbe_inject(Brbe *brbe)
{
    const uint64_t *parts = &brbe->regs[BRBE_INJECTED];
    uint64_t info = parts[BRBE_INFO];

    if (brbe_records_at(brbe, brbe->host->level(brbe))) {
        brbe->host->mistake(brbe,
                            "BRB INJ: this level is being recorded; ignored");
    } else if (!(info & BRBINF_FULL)) {
        brbe->host->mistake(brbe, "BRB INJ: the record is not valid; ignored");
    } else {
        brbe_push(brbe, info, info & BRBINF_SOURCE ? parts[BRBE_SOURCE] : 0,
                  info & BRBINF_TARGET ? parts[BRBE_TARGET] : 0);
    }
}

uint64_t brbe_brbidr0(const Brbe *brbe)
{
    return REG_PUT(BRBIDR0_CC, CC_20_BITS) | brbe->size;
}

void brbe_reset(Brbe *brbe)
{
    memset(brbe->regs, 0, sizeof(brbe->regs));
    brbe->in_aarch32 = brbe->owes_timestamp = false;
    brbe_invalidate(brbe);
    brbe_restart(brbe);
}

void brbe_init(Brbe *brbe)
{
    static const UnitOps ops = {
        .plan = brbe_plan,
        .serve = brbe_serve,
        .flow = brbe_flow,
    };

    brbe->unit.ops = &ops;
    units_add(brbe->pmu->units, &brbe->unit);
    brbe_reset(brbe);
}
