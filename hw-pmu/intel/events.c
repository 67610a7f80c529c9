/*
 * The events of the Ice Lake PMU, and the signals behind each.
 *
 * A code with cmask, edge or invert bits stands for that exact combination.
 * Any other use of those bits goes through threshold.c.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-pmu/intel/events.h"

#include <stddef.h>

#include "cpu-model/timing.h"

enum {
    OFFCORE_RESPONSE_0 = 0x01b7,
    OFFCORE_RESPONSE_1 = 0x01bb,
    LOAD_LATENCY = 0x01cd,
};

enum {
    OFFCORE_LOAD = 1 << 0,
    OFFCORE_STORE = 1 << 1,
    OFFCORE_FETCH = 1 << 2,
    OFFCORE_ANY_RESPONSE = 1 << 16,
    OFFCORE_LLC_HIT = 0xf << 18,
    OFFCORE_LOCAL_MEMORY = 1 << 26,
};

#define OFFCORE_SNOOP_NONE (UINT64_C(1) << 31)
#define OFFCORE_SNOOP_NOT_NEEDED (UINT64_C(1) << 32)

#define S SIGNALS
#define EACH_SIDE(source) \
    (S(LOAD_##source) | S(STORE_##source) | S(FETCH_##source))
#define L2_MISSES (EACH_SIDE(LLC) | EACH_SIDE(MEMORY))
#define L1_MISSES (EACH_SIDE(L2) | L2_MISSES)

/* clang-format off */
const PmuEvent icelake_events[] = {
    {0x0100, "inst_retired.any", S(INSTRUCTIONS),
     "instructions, on fixed counter 0"},
    {0x00c0, "inst_retired.any_p", S(INSTRUCTIONS), "instructions"},
    {0x01c0, "inst_retired.prec_dist", S(INSTRUCTIONS), "instructions"},
    {0x00c4, "br_inst_retired.all_branches", SIGNALS_BRANCHES, "branches"},
    {0x11c4, "br_inst_retired.cond", S(COND_TAKEN) | S(COND_NOT_TAKEN),
     "conditional branches"},
    {0x01c4, "br_inst_retired.cond_taken", S(COND_TAKEN),
     "conditional branches, taken"},
    {0x10c4, "br_inst_retired.cond_ntaken", S(COND_NOT_TAKEN),
     "conditional branches, not taken"},
    {0x02c4, "br_inst_retired.near_call", S(CALL) | S(INDIRECT_CALL),
     "near calls"},
    {0x08c4, "br_inst_retired.near_return", S(RETURN), "near returns"},
    {0x20c4, "br_inst_retired.near_taken", SIGNAL_RANGE(COND_TAKEN, RETURN),
     "near branches, taken"},
    {0x40c4, "br_inst_retired.far_branch", S(FAR_BRANCH), "far branches"},
    {0x80c4, "br_inst_retired.indirect", S(INDIRECT_JUMP) | S(INDIRECT_CALL),
     "near indirect jumps and calls"},
    {0x81d0, "mem_inst_retired.all_loads", S(LOADS),
     "instructions that read or prefetch memory"},
    {0x82d0, "mem_inst_retired.all_stores", S(STORES),
     "instructions that write memory"},

    {0x0200, "cpu_clk_unhalted.thread", S(CYCLES),
     "cycles, on fixed counter 1"},
    {0x003c, "cpu_clk_unhalted.thread_p", S(CYCLES), "cycles"},
    {0x02ec, "cpu_clk_unhalted.distributed", S(CYCLES), "cycles"},
    {0x0300, "cpu_clk_unhalted.ref_tsc", S(CYCLES),
     "cycles, on fixed counter 2"},
    {0x013c, "cpu_clk_unhalted.ref_xclk", S(BUS_CYCLES), "cycles / 100"},
    {0x023c, "cpu_clk_unhalted.one_thread_active", S(BUS_CYCLES),
     "cycles / 100"},
    {0x083c, "cpu_clk_unhalted.ref_distributed", S(BUS_CYCLES),
     "cycles / 100"},
    {0x0400, "topdown.slots", S(SLOTS), "cycles * 5, on fixed counter 3"},
    {0x01a4, "topdown.slots_p", S(SLOTS), "cycles * 5"},
    {0x8000, "topdown-retiring", S(RETIRING_SLOTS),
     "retiring slots, from PERF_METRICS"},
    {0x8100, "topdown-bad-spec", S(BAD_SPECULATION_SLOTS),
     "bad speculation slots, from PERF_METRICS"},
    {0x8200, "topdown-fe-bound", S(FRONTEND_SLOTS),
     "frontend slots, from PERF_METRICS"},
    {0x8300, "topdown-be-bound", S(BACKEND_SLOTS),
     "backend slots, from PERF_METRICS"},
    {0x02c2, "uops_retired.slots", S(RETIRING_SLOTS), "retiring slots"},
    {0x010e, "uops_issued.any", S(RETIRING_SLOTS) | S(BAD_SPECULATION_SLOTS),
     "retiring and bad speculation slots"},
    {0x019c, "idq_uops_not_delivered.core", S(FRONTEND_SLOTS),
     "frontend slots"},
    {0x02a4, "topdown.backend_bound_slots", S(BACKEND_SLOTS), "backend slots"},
    {0x100d, "int_misc.uop_dropping", S(DROPPED_SLOTS),
     "5 slots for each misprediction"},
    {0x0104010d, "int_misc.clears_count", SIGNALS_BRANCH_MISSES,
     "mispredictions"},
    {0x010d, "int_misc.recovery_cycles", S(RECOVERY_STALLS),
     "cycles lost to bad speculation"},
    {0x0500019c, "idq_uops_not_delivered.cycles_0_uops_deliv.core",
     S(FETCH_STALLS), "cycles stalled for code"},
    {0x140014a3, "cycle_activity.stalls_mem_any", S(LOAD_STALLS),
     "cycles stalled for loads"},
    {0x040004a3, "cycle_activity.stalls_total",
     S(LOAD_STALLS) | S(EXECUTE_STALLS),
     "cycles stalled for loads or long operations"},
    {0x020040a6, "exe_activity.bound_on_stores", S(STORE_STALLS),
     "cycles stalled for stores"},
    {0x0479, "idq.mite_uops", S(RETIRING_SLOTS), "retiring slots"},
    {0x3079, "idq.ms_uops", S(STRING_SLOTS), "slots of REP iterations"},
    {0x02a6, "exe_activity.1_ports_util", 0, "0: no port limits issue"},
    {0x04a6, "exe_activity.2_ports_util", 0, "0: no port limits issue"},
    {0x0156, "uops_decoded.dec0", 0, "0: no instruction is split"},
    {0x01000156, "uops_decoded.dec0,cmask=1", 0, "0: no instruction is split"},
    {0x010401c3, "machine_clears.count", 0, "0: only branches clear"},

    {0x00c5, "br_misp_retired.all_branches", SIGNALS_BRANCH_MISSES,
     "mispredictions"},
    {0x11c5, "br_misp_retired.cond", S(MISSED_TAKEN) | S(MISSED_NOT_TAKEN),
     "mispredicted conditional branches"},
    {0x01c5, "br_misp_retired.cond_taken", S(MISSED_TAKEN),
     "mispredicted conditional branches, taken"},
    {0x10c5, "br_misp_retired.cond_ntaken", S(MISSED_NOT_TAKEN),
     "mispredicted conditional branches, not taken"},
    {0x02c5, "br_misp_retired.indirect_call", S(MISSED_INDIRECT_CALL),
     "mispredicted indirect calls"},
    {0x08c5, "br_misp_retired.ret", S(MISSED_RETURN), "mispredicted returns"},
    {0x20c5, "br_misp_retired.near_taken",
     SIGNAL_RANGE(MISSED_TAKEN, MISSED_RETURN), "mispredicted taken branches"},
    {0x80c5, "br_misp_retired.indirect",
     S(MISSED_INDIRECT_JUMP) | S(MISSED_INDIRECT_CALL),
     "mispredicted indirect jumps and calls"},

    {0x01d1, "mem_load_retired.l1_hit", S(LOAD_L1), "loads that hit L1D"},
    {0x02d1, "mem_load_retired.l2_hit", S(LOAD_L2), "loads that hit L2"},
    {0x04d1, "mem_load_retired.l3_hit", S(LOAD_LLC), "loads that hit the LLC"},
    {0x08d1, "mem_load_retired.l1_miss", SIGNALS_L1_MISSES(LOAD),
     "loads that missed L1D"},
    {0x10d1, "mem_load_retired.l2_miss", SIGNALS_L2_MISSES(LOAD),
     "loads that missed L2"},
    {0x20d1, "mem_load_retired.l3_miss", S(LOAD_MEMORY),
     "loads that missed the LLC"},
    {LOAD_LATENCY, "mem_trans_retired.load_latency", S(SLOW_LOADS),
     "loads slower than ldlat"},
    {0x0151, "l1d.replacement",
     SIGNALS_L1_MISSES(LOAD) | SIGNALS_L1_MISSES(STORE), "L1D misses"},
    {0x0283, "icache_64b.iftag_miss", SIGNALS_L1_MISSES(FETCH), "L1I misses"},
    {0xff24, "l2_rqsts.references", L1_MISSES, "L2 accesses"},
    {0xe724, "l2_rqsts.all_demand_references", L1_MISSES, "L2 accesses"},
    {0x3f24, "l2_rqsts.miss", L2_MISSES, "L2 misses"},
    {0x2724, "l2_rqsts.all_demand_miss", L2_MISSES, "L2 misses"},
    {0xe124, "l2_rqsts.all_demand_data_rd", SIGNALS_L1_MISSES(LOAD),
     "L2 accesses by loads"},
    {0xc124, "l2_rqsts.demand_data_rd_hit", S(LOAD_L2), "L2 hits by loads"},
    {0x2124, "l2_rqsts.demand_data_rd_miss", SIGNALS_L2_MISSES(LOAD),
     "L2 misses by loads"},
    {0xe224, "l2_rqsts.all_rfo", SIGNALS_L1_MISSES(STORE),
     "L2 accesses by stores"},
    {0xc224, "l2_rqsts.rfo_hit", S(STORE_L2), "L2 hits by stores"},
    {0x2224, "l2_rqsts.rfo_miss", SIGNALS_L2_MISSES(STORE),
     "L2 misses by stores"},
    {0xe424, "l2_rqsts.all_code_rd", SIGNALS_L1_MISSES(FETCH),
     "L2 accesses for code"},
    {0xc424, "l2_rqsts.code_rd_hit", S(FETCH_L2), "L2 hits for code"},
    {0x2424, "l2_rqsts.code_rd_miss", SIGNALS_L2_MISSES(FETCH),
     "L2 misses for code"},
    {0x4f2e, "longest_lat_cache.reference", L2_MISSES, "LLC accesses"},
    {0x412e, "longest_lat_cache.miss", EACH_SIDE(MEMORY), "LLC misses"},
    {OFFCORE_RESPONSE_0, "ocr", L2_MISSES,
     "LLC accesses that MSR 0x1a6 selects"},
    {OFFCORE_RESPONSE_1, "ocr", L2_MISSES,
     "LLC accesses that MSR 0x1a7 selects"},
    {0x2008, "dtlb_load_misses.stlb_hit", S(LOAD_STLB),
     "loads that hit only the STLB"},
    {0x0e08, "dtlb_load_misses.walk_completed", S(LOAD_WALK),
     "loads that missed the STLB"},
    {0x11d0, "mem_inst_retired.stlb_miss_loads", S(LOAD_WALK),
     "loads that missed the STLB"},
    {0x2049, "dtlb_store_misses.stlb_hit", S(STORE_STLB),
     "stores that hit only the STLB"},
    {0x0e49, "dtlb_store_misses.walk_completed", S(STORE_WALK),
     "stores that missed the STLB"},
    {0x12d0, "mem_inst_retired.stlb_miss_stores", S(STORE_WALK),
     "stores that missed the STLB"},
    {0x2085, "itlb_misses.stlb_hit", S(FETCH_STLB),
     "fetches that hit only the STLB"},
    {0x0e85, "itlb_misses.walk_completed", S(FETCH_WALK),
     "fetches that missed the STLB"},
    {0},
};
/* clang-format on */

const PmuEvent *icelake_find_event(uint32_t code)
{
    for (const PmuEvent *event = icelake_events; event->name; event++) {
        if (event->code == code) {
            return event;
        }
    }
    return NULL;
}

/*
 * A response must match "any", or else both a supplier and a snoop result.
 * There is one node and no other cache, so nothing is remote or snooped.
 */
static Signals offcore_signals(uint64_t select)
{
    Signals requests = (select & OFFCORE_LOAD ? SIGNALS_L2_MISSES(LOAD) : 0) |
                       (select & OFFCORE_STORE ? SIGNALS_L2_MISSES(STORE) : 0) |
                       (select & OFFCORE_FETCH ? SIGNALS_L2_MISSES(FETCH) : 0);
    Signals responses = select & OFFCORE_ANY_RESPONSE ? L2_MISSES : 0;

    if (select & OFFCORE_LLC_HIT && select & OFFCORE_SNOOP_NOT_NEEDED) {
        responses |= EACH_SIDE(LLC);
    }
    if (select & OFFCORE_LOCAL_MEMORY &&
        select & (OFFCORE_SNOOP_NONE | OFFCORE_SNOOP_NOT_NEEDED)) {
        responses |= EACH_SIDE(MEMORY);
    }
    return requests & responses;
}

uint64_t icelake_offcore_response(const PmuEvent *event,
                                  const IcelakeRegisters *regs)
{
    return event->code == OFFCORE_RESPONSE_0   ? regs->offcore_rsp[0]
           : event->code == OFFCORE_RESPONSE_1 ? regs->offcore_rsp[1]
                                               : 0;
}

Signals icelake_event_signals(const PmuEvent *event,
                              const IcelakeRegisters *regs)
{
    switch (event->code) {
    case OFFCORE_RESPONSE_0:
    case OFFCORE_RESPONSE_1:
        return offcore_signals(icelake_offcore_response(event, regs));
    case LOAD_LATENCY:
        return regs->pebs_ld_lat < TIMING_L1_LATENCY
                   ? SIGNAL_RANGE(LOAD_L1, LOAD_MEMORY)
                   : event->signals;
    default:
        return event->signals;
    }
}
