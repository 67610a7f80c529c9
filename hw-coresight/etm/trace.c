/*
 * From what the CPU does to which packets are sent.
 *
 * Execution is a series of runs: instructions at consecutive addresses, up to
 * a waypoint or an exception. A decoder can only follow a run to its end, so
 * trace opens at the first instruction that ViewInst selects and closes after
 * that run.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/etm.h"

#include "hw-coresight/atb.h"
#include "hw-coresight/etm/output.h"

/* perf asks for a timestamp every other cycle. Requests this close merge. */
#define TIMESTAMP_MIN_INSTRUCTIONS 256

/* An injected overflow loses this many runs. */
#define OVERFLOW_LOST_RUNS 8

/* A run longer than this means that a debugger moved the PC. */
#define MAX_RUN_INSTRUCTIONS (1u << 24)

#define MIN_SYNC_PERIOD_LOG2 8

static bool configured(const Etm *etm, uint32_t configr_bit)
{
    return etm->regs.configr & configr_bit;
}

/* A misaligned PC faults at once, and no packet can carry its low bits. */
static uint64_t aligned(uint64_t address)
{
    return address & ~UINT64_C(3);
}

/* The encoder, ready for a packet that must follow the pending atoms. */
static EtmEncoder *after_atoms(Etm *etm)
{
    etm_encode_atoms(&etm->encoder, etm->atoms);
    etm->atoms = ETM_NO_ATOMS;
    return &etm->encoder;
}

static void send_atom(Etm *etm, bool taken)
{
    etm->atoms = etm->atoms << 1 | taken;
    if (etm->atoms >> 63) {
        after_atoms(etm);
    }
}

static uint64_t cycles_now(Etm *etm)
{
    return configured(etm, TRCCONFIGR_CCI)
               ? etm->host->cycles(etm->component.opaque)
               : 0;
}

static void send_timestamp(Etm *etm)
{
    etm->timestamp_due = false;
    etm->instructions_since_timestamp = 0;
    if (configured(etm, TRCCONFIGR_TS)) {
        etm_encode_timestamp(after_atoms(etm),
                             etm->host->timestamp(etm->component.opaque),
                             cycles_now(etm) - etm->cycles_at_count);
    }
}

/* Cycles in which nothing was traced are not counted. */
static void send_cycle_count_if_due(Etm *etm)
{
    uint64_t cycles = cycles_now(etm) - etm->cycles_at_count;

    if (!etm->following) {
        etm->cycles_at_count += cycles;
    } else if (cycles >= etm->encoder.cycle_threshold) {
        etm_encode_cycle_count(after_atoms(etm), cycles);
        etm->cycles_at_count += cycles;
    }
}

static unsigned traced_ids(const Etm *etm)
{
    return (configured(etm, TRCCONFIGR_CID) ? ETM_WITH_CONTEXT_ID : 0) |
           (configured(etm, TRCCONFIGR_VMID) ? ETM_WITH_VMID : 0);
}

/* perf forgets the time at each context, and drops all until it knows again. */
static void send_position(Etm *etm, uint64_t address, unsigned ids)
{
    etm_encode_address_context(after_atoms(etm), address, &etm->context, ids);
    send_timestamp(etm);
}

static void send_sync(Etm *etm)
{
    uint32_t threshold = MAX(etm->regs.ccctlr, ETM_MIN_CYCLE_THRESHOLD);

    etm_encode_sync(after_atoms(etm),
                    configured(etm, TRCCONFIGR_CCI) ? threshold : 0);
    etm->bytes_since_sync = 0;
    __atomic_store_n(&etm->sync_requested, false, __ATOMIC_RELAXED);
}

static bool sync_is_due(const Etm *etm)
{
    uint32_t period = etm->regs.syncpr;

    return (period &&
            etm->bytes_since_sync >> MAX(period, MIN_SYNC_PERIOD_LOG2)) ||
           __atomic_load_n(&etm->sync_requested, __ATOMIC_RELAXED);
}

static void open_trace(Etm *etm, uint64_t address)
{
    etm_encode_trace_on(after_atoms(etm));
    send_position(etm, address, traced_ids(etm));
    etm->following = true;
}

static void close_trace(Etm *etm)
{
    after_atoms(etm);
    etm->following = false;
}

static void inject_overflow(Etm *etm)
{
    close_trace(etm);
    etm_encode_overflow(&etm->encoder);
    send_sync(etm);
    etm->bytes_since_overflow = 0;
    etm->runs_to_lose = OVERFLOW_LOST_RUNS;
}

/* A waypoint or exception is traced. Send what has waited for that. */
static void start_run(Etm *etm, uint64_t address)
{
    etm->run_start = address;
    if (configured(etm, TRCCONFIGR_CCI)) {
        send_cycle_count_if_due(etm);
    }
    if (etm->events_due) {
        etm_encode_events(after_atoms(etm), etm->events_due);
        etm->events_due = 0;
    }
    if (sync_is_due(etm)) {
        send_sync(etm);
        if (etm->following) {
            send_position(etm, address, traced_ids(etm));
        }
    } else if (etm->timestamp_due && etm->following &&
               etm->instructions_since_timestamp >=
                   TIMESTAMP_MIN_INSTRUCTIONS) {
        send_timestamp(etm);
    }
    if (etm->overflow_every &&
        etm->bytes_since_overflow >= etm->overflow_every && etm->following) {
        inject_overflow(etm);
    }
    etm_output_publish(etm);
}

static uint32_t run_length(Etm *etm, uint64_t end)
{
    uint64_t count = (end - etm->run_start) / 4;

    if (count > MAX_RUN_INSTRUCTIONS && etm->watch == ETM_WATCH_WAYPOINTS) {
        close_trace(etm);
        etm->run_start = end;
        return 0;
    }
    return count;
}

/* Step the resources; return how many instructions come before a viewed one. */
static uint32_t run_resources(Etm *etm, uint32_t count)
{
    EtmOutcome outcome = etm_resources_run(
        &etm->regs, &etm->plan, etm->context.el, etm->run_start, count);

    etm->events_due |= outcome.events;
    etm->timestamp_due |= outcome.timestamp;
    etm->instructions_since_timestamp += count;
    return outcome.unviewed;
}

static void record_run(Etm *etm, uint64_t first_traced, uint64_t end)
{
    if (etm->truth) {
        truth_run(etm->truth, &etm->context, etm->run_start, first_traced, end);
    }
}

/* The run ends before @end. Return whether its ending is to be traced. */
static bool end_run(Etm *etm, uint64_t end)
{
    uint32_t count = run_length(etm, end);
    uint32_t unviewed = run_resources(etm, count);
    uint64_t first_traced;

    if (etm->watch == ETM_WATCH_ATOMS) {
        return true;
    }
    if (etm->runs_to_lose) {
        etm->runs_to_lose--;
        unviewed = count;
    }
    first_traced = etm->run_start + UINT64_C(4) * unviewed;
    if (unviewed > 0) {
        close_trace(etm);
    }
    if (unviewed < count && !etm->following) {
        open_trace(etm, first_traced);
    }
    record_run(etm, first_traced, end);
    return etm->following;
}

void etm_atoms_full(Etm *etm, uint64_t next_pc)
{
    after_atoms(etm);
    end_run(etm, next_pc);
    start_run(etm, next_pc);
}

static bool is_broadcast(const Etm *etm, uint64_t pc)
{
    return configured(etm, TRCCONFIGR_BB) &&
           etm_resources_broadcast(&etm->regs, etm->context.el, pc);
}

void etm_branch(Etm *etm, EtmBranch kind, uint64_t pc, uint64_t next_pc)
{
    if (end_run(etm, pc + 4)) {
        send_atom(etm, kind != ETM_NOT_TAKEN);
        if (kind == ETM_INDIRECT ||
            (kind == ETM_DIRECT && is_broadcast(etm, pc))) {
            etm_encode_address(after_atoms(etm), aligned(next_pc));
        }
    }
    start_run(etm, aligned(next_pc));
}

/* Take on the CPU's context. If that shows in the trace, send it and the PC. */
static bool change_context(Etm *etm, const EtmCpu *cpu)
{
    EtmContext old = etm->context;
    EtmContext *now = &etm->context;
    unsigned ids;

    now->el = cpu->el;
    now->context_id = cpu->contextidr_el1;
    now->vmid =
        configured(etm, TRCCONFIGR_VMIDOPT) ? cpu->contextidr_el2 : cpu->vmid;
    ids = traced_ids(etm) &
          ((now->context_id != old.context_id ? ETM_WITH_CONTEXT_ID : 0) |
           (now->vmid != old.vmid ? ETM_WITH_VMID : 0));
    if (!etm->following || (!ids && now->el == old.el)) {
        return false;
    }
    send_position(etm, aligned(cpu->pc), ids);
    return true;
}

void etm_isb(Etm *etm, const EtmCpu *cpu_after)
{
    if (end_run(etm, cpu_after->pc)) {
        send_atom(etm, true);
        after_atoms(etm);
    }
    change_context(etm, cpu_after);
    start_run(etm, cpu_after->pc);
}

void etm_exception(Etm *etm, EtmException type, uint64_t return_address)
{
    return_address = aligned(return_address);
    if (end_run(etm, return_address)) {
        etm_encode_exception(after_atoms(etm), type, return_address);
    }
    if (etm->truth) {
        truth_exception(etm->truth, type, return_address, etm->following);
    }
}

void etm_exception_return(Etm *etm, uint64_t pc)
{
    if (end_run(etm, pc + 4)) {
        send_atom(etm, true);
        etm->returning = true;
    }
}

static bool is_excluded(const Etm *etm, const EtmCpu *cpu)
{
    return etm->regs.victlr & TRCVICTLR_EXCLUDE_EL(cpu->el);
}

static EtmWatch watch_for(const Etm *etm, const EtmCpu *cpu)
{
    if (!etm->running || !cpu->traceable ||
        (is_excluded(etm, cpu) && !etm->plan.steps)) {
        return ETM_WATCH_NOTHING;
    }
    if (etm->plan.steps || etm->truth || etm->overflow_every ||
        configured(etm, TRCCONFIGR_BB | TRCCONFIGR_CCI)) {
        return ETM_WATCH_WAYPOINTS;
    }
    return ETM_WATCH_ATOMS;
}

void etm_arrive(Etm *etm, const EtmCpu *cpu)
{
    uint64_t pc = aligned(cpu->pc);

    if (!etm->running) {
        return;
    }
    etm->watch = watch_for(etm, cpu);
    if (!cpu->traceable || is_excluded(etm, cpu)) {
        close_trace(etm);
    }
    if (!change_context(etm, cpu) && etm->following) {
        etm_encode_address(after_atoms(etm), pc);
    }
    if (etm->returning) {
        etm_encode_exception_return(after_atoms(etm));
        etm->returning = false;
    }
    start_run(etm, pc);
    if (etm->watch != ETM_WATCH_NOTHING && !etm->following &&
        !etm->plan.steps && !etm->runs_to_lose) {
        open_trace(etm, pc);
        etm_output_publish(etm);
    }
}

static void start_running(Etm *etm)
{
    etm->plan = etm_resources_plan(&etm->regs);
    etm->runs_to_lose = 0;
    send_sync(etm);
    if (etm->truth) {
        CsComponent *sink = atb_find_sink(&etm->component, etm->regs.traceidr);

        truth_start(etm->truth, &etm->component, sink);
    }
}

void etm_update(Etm *etm, const EtmCpu *cpu)
{
    bool should_run = etm->enabled && !etm->os_locked;

    if (should_run == etm->running && watch_for(etm, cpu) == etm->watch) {
        return;
    }
    if (etm->watch != ETM_WATCH_NOTHING) {
        /* No waypoint ends this run, so no decoder will see it. */
        run_resources(etm, run_length(etm, aligned(cpu->pc)));
        record_run(etm, aligned(cpu->pc), aligned(cpu->pc));
    }
    etm_cpu_reset(etm);
    if (should_run && !etm->running) {
        start_running(etm);
    } else if (!should_run) {
        etm_output_drain(etm);
    }
    etm->running = should_run;
    etm_arrive(etm, cpu);
}

void etm_cpu_reset(Etm *etm)
{
    close_trace(etm);
    etm_output_publish(etm);
    etm->watch = ETM_WATCH_NOTHING;
}
