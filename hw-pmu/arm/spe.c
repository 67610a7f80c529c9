/*
 * SPE counts instructions down in PMSICR, and samples the one that brings it to
 * zero. The next instruction reloads it from PMSIRR and is not counted, so a
 * period is one longer than the interval. A sample that passes the filters goes
 * to the buffer as a record. When there may be no room for another, profiling
 * stops and interrupts, before the next instruction. So no sample is ever lost.
 *
 * Arm Architecture Reference Manual for A-profile (DDI 0487): "The Statistical
 * Profiling Extension".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/arm/spe.h"

#include <string.h>

#define PMSCR_CX REG_BIT(3)
#define PMSCR_PA REG_BIT(4)
#define PMSCR_TS REG_BIT(5)
#define PMSCR_PCT REG_BIT(6)
#define PMSCR_MASK \
    (REGIME_USER | REGIME_KERNEL | PMSCR_CX | PMSCR_PA | PMSCR_TS | PMSCR_PCT)

#define PMSICR_COUNT REG_FIELD(31, 0)
#define PMSIRR_RND REG_BIT(0)
#define PMSIRR_INTERVAL REG_FIELD(31, 8)
#define LEAST_INTERVAL REG_PUT(PMSIRR_INTERVAL, 1)

#define PMSFCR_FE REG_BIT(0)
#define PMSFCR_FT REG_BIT(1)
#define PMSFCR_FL REG_BIT(2)
#define PMSFCR_FNE REG_BIT(3)
#define PMSFCR_B REG_BIT(16)
#define PMSFCR_LD REG_BIT(17)
#define PMSFCR_ST REG_BIT(18)
#define PMSFCR_TYPES (PMSFCR_B | PMSFCR_LD | PMSFCR_ST)
#define PMSLATFR_MINLAT REG_FIELD(15, 0)

#define FILTERED_EVENTS                                                    \
    (SPE_EVENT_RETIRED | SPE_EVENT_L1_REFILL | SPE_EVENT_TLB_WALK |        \
     SPE_EVENT_NOT_TAKEN | SPE_EVENT_MISPREDICTED | SPE_EVENT_MISALIGNED | \
     SPE_EVENT_NOT_ALL_LANES | SPE_EVENT_NO_LANES)

#define PMSIDR_FILTERS (REG_FIELD(2, 0) | REG_BIT(6))
#define PMSIDR_ARCHINST REG_BIT(3)
#define PMSIDR_LDS REG_BIT(4)
#define PMSIDR_INTERVAL REG_FIELD(11, 8)
#define PMSIDR_MAXSIZE REG_FIELD(15, 12)
#define PMSIDR_COUNTSIZE REG_FIELD(19, 16)
#define INTERVAL_1024 4
#define COUNTSIZE_16_BITS 3

#define PMBLIMITR_E REG_BIT(0)
#define PMBLIMITR_DISCARD REG_BIT(2)
#define PMBSR_COLL REG_BIT(16)
#define PMBSR_DL REG_BIT(19) /* the last record is not whole */

static Retire *spe_retire(const Spe *spe)
{
    return &spe->pmu->units->retire;
}

static unsigned spe_levels(const Spe *spe)
{
    const Regime *regime = spe->regime;
    unsigned levels = regime_levels(regime, spe->regs[SPE_PMSCR_EL1],
                                    spe->regs[SPE_PMSCR_EL2]);

    if (!(spe->regs[SPE_PMBLIMITR] & PMBLIMITR_E) ||
        spe->regs[SPE_PMBSR] & BUFFER_S) {
        return 0;
    }
    /* A buffer of EL1's holds nothing of EL2, or of its programs. */
    return regime->el2_owns ? levels : regime->is_host ? 0 : levels & 3;
}

static uint32_t spe_next_interval(const Spe *spe)
{
    uint64_t pmsirr = spe->regs[SPE_PMSIRR];

    return later(pmsirr & PMSIRR_INTERVAL, LEAST_INTERVAL) +
           (pmsirr & PMSIRR_RND ? spe->random >> 56 : 0);
}

/* Knuth's linear congruential generator. */
static void spe_draw_jitter(Spe *spe)
{
    spe->random = spe->random * UINT64_C(6364136223846793005) +
                  UINT64_C(1442695040888963407);
}

void spe_count(Spe *spe)
{
    uint64_t retired = meter_take(&spe->meter, spe_retire(spe));
    uint64_t *count = &spe->regs[SPE_PMSICR];

    if (retired == 0) {
        return;
    }
    if (*count == 0) {
        *count = spe_next_interval(spe) + UINT64_C(1);
        spe_draw_jitter(spe);
    }
    *count -= retired < *count ? retired : *count;
    spe->is_due = *count == 0;
}

static bool spe_has_room(const Spe *spe, uint64_t records)
{
    uint64_t limit = spe->regs[SPE_PMBLIMITR] & BUFFER_PAGE;

    return spe->regs[SPE_PMBLIMITR] & PMBLIMITR_DISCARD ||
           (spe->regs[SPE_PMBPTR] < limit &&
            limit - spe->regs[SPE_PMBPTR] >= records * SPE_MAX_RECORD);
}

/*
 * Whether the next sample can fill the buffer, fault on a new page, or overflow
 * a counter. The PMU has drawn up its part of the budget already.
 */
static bool spe_may_interrupt(const Spe *spe)
{
    uint64_t used = (spe->regs[SPE_PMBPTR] - 1) % BUFFER_PAGE_SIZE + 1;
    bool may_fault =
        !(spe->regs[SPE_PMBLIMITR] & PMBLIMITR_DISCARD) &&
        (!spe->has_stored || used + SPE_MAX_RECORD > BUFFER_PAGE_SIZE);

    return !spe_has_room(spe, 2) || may_fault ||
           spe_retire(spe)->awaits_occurrences;
}

static void spe_await_sample(Spe *spe, Retire *r)
{
    uint64_t distance =
        spe->regs[SPE_PMSICR] ?: spe_next_interval(spe) + UINT64_C(1);

    if (spe_may_interrupt(spe)) {
        budget_look(r, NULL, 0);
        budget_add(r, &spe->meter, distance);
    } else {
        budget_look(r, &spe->looker, distance);
    }
}

static bool spe_plan(Unit *unit, Retire *r)
{
    Spe *spe = (Spe *)unit;

    if (spe->meter.levels) {
        spe_count(spe);
        budget_need_model(r, spe->meter.levels);
        spe_await_sample(spe, r);
    }
    return spe->is_due;
}

static bool spe_filters_keep(const Spe *spe, const SpeSample *sample)
{
    uint64_t pmsfcr = spe->regs[SPE_PMSFCR];
    const RetiredInsn *insn = sample->insn;
    uint64_t types = (insn->kind != SIGNAL_NOT_BRANCH ? PMSFCR_B : 0) |
                     (insn->flags & INSN_LOADS ? PMSFCR_LD : 0) |
                     (insn->flags & INSN_STORES ? PMSFCR_ST : 0);

    return !(pmsfcr & PMSFCR_FT && !(pmsfcr & types)) &&
           !(pmsfcr & PMSFCR_FE && spe->regs[SPE_PMSEVFR] & ~sample->events) &&
           !(pmsfcr & PMSFCR_FNE && spe->regs[SPE_PMSNEVFR] & sample->events) &&
           !(pmsfcr & PMSFCR_FL && sample->latency < spe->regs[SPE_PMSLATFR]);
}

/* EL2 decides whether a buffer of EL1's may hold anything physical. */
static SpeExtras spe_extras(Spe *spe, const SpeSample *sample)
{
    const Regime *regime = spe->regime;
    uint64_t el1 = spe->regs[SPE_PMSCR_EL1], el2 = spe->regs[SPE_PMSCR_EL2];
    uint64_t own = regime->el2_owns ? el2 : el1;
    uint64_t allowed = regime->has_el2 ? own & el2 : own;
    SpeExtras extras = {
        .has_context = {el1 & PMSCR_CX && sample->insn->level < 2 &&
                            !regime->is_host,
                        el2 & PMSCR_CX && regime->has_el2},
        .has_time = own & PMSCR_TS,
    };

    spe->host->describe_cpu(spe, sample->insn->level, &extras);
    if (extras.has_time) {
        extras.time = spe->host->timestamp(spe, !(allowed & PMSCR_PCT));
    }
    extras.has_physical =
        allowed & PMSCR_PA && sample->access &&
        spe->host->physical(spe, sample->access->address, &extras.physical);
    return extras;
}

static void spe_set_status(Spe *spe, uint64_t pmbsr)
{
    bool changes = (spe->regs[SPE_PMBSR] ^ pmbsr) & BUFFER_S;

    spe->regs[SPE_PMBSR] = pmbsr;
    if (changes) {
        spe->buffer->interrupt(spe->buffer, pmbsr & BUFFER_S);
    }
}

static void spe_stop(Spe *spe, uint64_t syndrome)
{
    spe_set_status(spe, (spe->regs[SPE_PMBSR] & ~BUFFER_SYNDROME) | BUFFER_S |
                            syndrome);
}

static void spe_write_record(Spe *spe, const SpeSample *sample)
{
    uint64_t *pointer = &spe->regs[SPE_PMBPTR], start = *pointer;
    SpeExtras extras = spe_extras(spe, sample);
    SpeRecord record;
    uint32_t syndrome;

    if (!spe_has_room(spe, 1)) {
        spe_stop(spe, BUFFER_FILLED);
        return;
    }
    spe_encode(&record, sample, &extras);
    syndrome =
        buffer_append(spe->buffer, pointer, false, record.bytes, record.length);
    spe->has_stored = true;
    if (syndrome) {
        spe->buffer->mistake(spe->buffer, buffer_fault_rule(syndrome));
        spe_stop(spe, syndrome | (*pointer == start ? 0 : PMBSR_DL));
    } else if (!spe_has_room(spe, 1)) {
        spe_stop(spe, BUFFER_FILLED);
    }
}

static void spe_serve(Unit *unit)
{
    Spe *spe = (Spe *)unit;
    Retire *r = spe_retire(spe);
    SpeSample sample = spe_sample_of(r);

    spe->is_due = false;
    retire_occur(r, r->last.level, SIGNAL_SAMPLES_TAKEN);
    if (spe_filters_keep(spe, &sample)) {
        retire_occur(r, r->last.level, SIGNAL_SAMPLES_KEPT);
        if (!(spe->regs[SPE_PMBLIMITR] & PMBLIMITR_DISCARD)) {
            spe_write_record(spe, &sample);
        }
    }
    if (r->awaits_occurrences || spe->regs[SPE_PMBSR] & BUFFER_S) {
        spe_restart(spe);
    }
}

static void spe_look(Looker *looker)
{
    Spe *spe = (Spe *)(void *)((char *)looker - offsetof(Spe, looker));

    spe_count(spe);
    if (spe->is_due) {
        spe_serve(&spe->unit);
    }
    spe_await_sample(spe, spe_retire(spe));
}

void spe_restart(Spe *spe)
{
    spe->has_stored = false;
    meter_start(&spe->meter, spe_retire(spe), SIGNALS(INSTRUCTIONS),
                spe_levels(spe));
    pmuv3_follow_profiling(spe->pmu, spe->meter.levels);
}

/* Profiling is about to start, or to go on with other settings. */
static void spe_check_settings(Spe *spe)
{
    uint64_t pmsfcr = spe->regs[SPE_PMSFCR];

    if (!(spe->regs[SPE_PMSIRR] & PMSIRR_INTERVAL)) {
        spe->buffer->mistake(spe->buffer,
                             "PMSIRR_EL1: the interval is 0; taken as 256");
    }
    if (pmsfcr & PMSFCR_FT && !(pmsfcr & PMSFCR_TYPES)) {
        spe->buffer->mistake(
            spe->buffer,
            "PMSFCR_EL1: FT is set without a type; no sample is kept");
    }
    if (!spe_has_room(spe, 1)) {
        spe->buffer->mistake(spe->buffer,
                             "PMBPTR_EL1: there is no room for a record below "
                             "the limit; none is written");
    }
}

uint64_t spe_read(Spe *spe, SpeRegister reg)
{
    spe_count(spe);
    return spe->regs[reg];
}

void spe_write(Spe *spe, SpeRegister reg, uint64_t value)
{
    static const uint64_t masks[SPE_REGISTERS] = {
        [SPE_PMSCR_EL1] = PMSCR_MASK,
        [SPE_PMSCR_EL2] = PMSCR_MASK,
        [SPE_PMSNEVFR] = FILTERED_EVENTS & ~SPE_EVENT_RETIRED,
        [SPE_PMSICR] = PMSICR_COUNT,
        [SPE_PMSIRR] = PMSIRR_INTERVAL | PMSIRR_RND,
        [SPE_PMSFCR] =
            PMSFCR_FE | PMSFCR_FT | PMSFCR_FL | PMSFCR_FNE | PMSFCR_TYPES,
        [SPE_PMSEVFR] = FILTERED_EVENTS,
        [SPE_PMSLATFR] = PMSLATFR_MINLAT,
        [SPE_PMBLIMITR] = BUFFER_PAGE | PMBLIMITR_DISCARD | PMBLIMITR_E,
        [SPE_PMBPTR] = UINT64_MAX,
        [SPE_PMBSR] = BUFFER_SYNDROME | BUFFER_S | PMBSR_COLL | PMBSR_DL,
    };

    spe_count(spe);
    if (reg == SPE_PMBSR) {
        spe_set_status(spe, value & masks[reg]);
    } else {
        spe->regs[reg] = value & masks[reg];
    }
    if (spe_levels(spe)) {
        spe_check_settings(spe);
    }
    spe_restart(spe);
}

uint64_t spe_pmsidr(void)
{
    return PMSIDR_FILTERS | PMSIDR_ARCHINST | PMSIDR_LDS |
           REG_PUT(PMSIDR_INTERVAL, INTERVAL_1024) |
           REG_PUT(PMSIDR_MAXSIZE, SPE_MAX_RECORD_LOG2) |
           REG_PUT(PMSIDR_COUNTSIZE, COUNTSIZE_16_BITS);
}

void spe_reset(Spe *spe)
{
    spe_set_status(spe, 0);
    memset(spe->regs, 0, sizeof(spe->regs));
    spe->is_due = false;
    spe->random = spe->seed;
    spe_draw_jitter(spe);
    spe_restart(spe);
}

void spe_init(Spe *spe)
{
    static const UnitOps ops = {.plan = spe_plan, .serve = spe_serve};

    spe->unit.ops = &ops;
    spe->looker.look = spe_look;
    units_add(spe->pmu->units, &spe->unit);
    spe_reset(spe);
}
