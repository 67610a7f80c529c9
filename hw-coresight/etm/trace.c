/*
 * An ETM does not trace each instruction. A decoder has the program, and needs
 * to be told only what it cannot work out: an atom for each waypoint (a branch,
 * ERET or ISB), the target of each indirect one, each exception, and changes of
 * context. Timestamps, cycle counts and periodic syncs come in between. This
 * file chooses which of those elements to send, and when.
 *
 * Execution is a series of runs: instructions at consecutive addresses, up to a
 * waypoint or an exception. A decoder can only follow a run to its end. So
 * trace opens at the first instruction that the filter, ViewInst, selects, and
 * closes after that run.
 *
 * Arm Embedded Trace Macrocell Architecture Specification, ETMv4 (IHI 0064):
 * "Descriptions of Trace Elements".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/etm.h"

#include "hw-coresight/etm/output.h"

/* perf asks for a timestamp every other cycle. Requests this close merge. */
#define TIMESTAMP_MIN_INSTRUCTIONS 256

/* An injected overflow loses this many runs. */
#define OVERFLOW_LOST_RUNS 8

/* A run longer than this means that a debugger moved the PC. */
#define MAX_RUN_INSTRUCTIONS (1u << 24)

#define MIN_SYNC_PERIOD_LOG2 8

static bool etm_has_config(const Etm *etm, uint32_t configr_bit)
{
    return etm->regs.configr & configr_bit;
}

/* A misaligned PC faults at once, and no packet can carry its low bits. */
static uint64_t etm_align(uint64_t address)
{
    return address & ~UINT64_C(3);
}

/* The encoder, ready for a packet that must follow the pending atoms. */
static EtmEncoder *etm_after_atoms(Etm *etm)
{
    etm_encode_atoms(&etm->encoder, etm->trace.atoms.bits);
    etm->trace.atoms.bits = ATOMS_EMPTY;
    return &etm->encoder;
}

static void etm_send_atom(Etm *etm, bool taken)
{
    if (atoms_add(&etm->trace.atoms, taken)) {
        etm_after_atoms(etm);
    }
}

G_GNUC_NO_INLINE void etm_flush(Etm *etm)
{
    etm_after_atoms(etm);
    etm_output_publish(etm);
    etm_output_drain(etm);
}

/* A sink that is about to fill gets everything up to the next instruction. */
static void etm_publish(Etm *etm)
{
    if (etm->encoder.length >= etm->sink_room) {
        etm_flush(etm);
    } else {
        etm_output_publish(etm);
    }
}

static uint64_t etm_cycles_now(Etm *etm)
{
    return etm_has_config(etm, TRCCONFIGR_CCI)
               ? etm->host->cycles(etm->component.opaque)
               : 0;
}

static void etm_send_timestamp(Etm *etm)
{
    etm->trace.timestamp_due = false;
    etm->trace.instructions_since_timestamp = 0;
    if (etm_has_config(etm, TRCCONFIGR_TS)) {
        etm_encode_timestamp(etm_after_atoms(etm),
                             etm->host->timestamp(etm->component.opaque),
                             etm_cycles_now(etm) - etm->trace.cycles_at_count);
    }
}

/* Cycles in which nothing was traced are not counted. */
static void etm_send_cycle_count_if_due(Etm *etm)
{
    uint64_t cycles = etm_cycles_now(etm) - etm->trace.cycles_at_count;

    if (!etm->trace.following) {
        etm->trace.cycles_at_count += cycles;
    } else if (cycles >= etm->encoder.cycle_threshold) {
        etm_encode_cycle_count(etm_after_atoms(etm), cycles);
        etm->trace.cycles_at_count += cycles;
    }
}

static unsigned etm_traced_ids(const Etm *etm)
{
    return (etm_has_config(etm, TRCCONFIGR_CID) ? ETM_WITH_CONTEXT_ID : 0) |
           (etm_has_config(etm, TRCCONFIGR_VMID) ? ETM_WITH_VMID : 0);
}

/* perf forgets the time at each context, and drops all until it knows again. */
static void etm_send_position(Etm *etm, uint64_t address, unsigned ids)
{
    etm_encode_address_context(etm_after_atoms(etm), address,
                               &etm->trace.context, ids);
    etm_send_timestamp(etm);
}

static void etm_send_sync(Etm *etm)
{
    uint32_t threshold = MAX(etm->regs.ccctlr, ETM_MIN_CYCLE_THRESHOLD);

    etm_encode_sync(etm_after_atoms(etm),
                    etm_has_config(etm, TRCCONFIGR_CCI) ? threshold : 0);
    etm->trace.bytes_since_sync = 0;
    __atomic_store_n(&etm->trace.sync_requested, false, __ATOMIC_RELAXED);
}

static bool etm_sync_is_due(const Etm *etm)
{
    uint32_t period = etm->regs.syncpr;

    return (period &&
            etm->trace.bytes_since_sync >> MAX(period, MIN_SYNC_PERIOD_LOG2)) ||
           __atomic_load_n(&etm->trace.sync_requested, __ATOMIC_RELAXED);
}

static bool etm_timestamp_is_due(const Etm *etm)
{
    return etm->trace.instructions_since_timestamp >=
               TIMESTAMP_MIN_INSTRUCTIONS &&
           etm->trace.timestamp_due && etm->trace.following;
}

static void etm_open_trace(Etm *etm, uint64_t address)
{
    etm_encode_trace_on(etm_after_atoms(etm));
    etm_send_position(etm, address, etm_traced_ids(etm));
    etm->trace.following = true;
}

static void etm_close_trace(Etm *etm)
{
    etm_after_atoms(etm);
    etm->trace.following = false;
}

static void etm_inject_overflow(Etm *etm)
{
    etm_close_trace(etm);
    etm_encode_overflow(&etm->encoder);
    etm_send_sync(etm);
    etm->trace.bytes_since_overflow = 0;
    etm->trace.runs_to_lose = OVERFLOW_LOST_RUNS;
}

/* There are no cycle counts or injected overflows under ETM_WATCH_ATOMS. */
static bool etm_packet_may_be_due(const Etm *etm)
{
    return etm->trace.watch != ETM_WATCH_ATOMS || etm->trace.events_due ||
           etm_sync_is_due(etm) || etm_timestamp_is_due(etm);
}

G_GNUC_NO_INLINE static void etm_send_due_packets(Etm *etm, uint64_t address)
{
    if (etm_has_config(etm, TRCCONFIGR_CCI)) {
        etm_send_cycle_count_if_due(etm);
    }
    if (etm->trace.events_due) {
        etm_encode_events(etm_after_atoms(etm), etm->trace.events_due);
        etm->trace.events_due = 0;
    }
    if (etm_sync_is_due(etm)) {
        etm_send_sync(etm);
        if (etm->trace.following) {
            etm_send_position(etm, address, etm_traced_ids(etm));
        }
    } else if (etm_timestamp_is_due(etm)) {
        etm_send_timestamp(etm);
    }
    if (etm->overflow_every &&
        etm->trace.bytes_since_overflow >= etm->overflow_every &&
        etm->trace.following) {
        etm_inject_overflow(etm);
    }
}

/* A waypoint or exception is traced. Send what has waited for that. */
static void etm_start_run(Etm *etm, uint64_t address)
{
    etm->trace.atoms.run_start = address;
    if (etm_packet_may_be_due(etm)) {
        etm_send_due_packets(etm, address);
    }
    etm_publish(etm);
}

static uint32_t etm_run_length(Etm *etm, uint64_t end)
{
    uint64_t count = (end - etm->trace.atoms.run_start) / 4;

    if (count > MAX_RUN_INSTRUCTIONS &&
        etm->trace.watch == ETM_WATCH_WAYPOINTS) {
        etm_close_trace(etm);
        etm->trace.atoms.run_start = end;
        return 0;
    }
    return count;
}

/* Step the resources; return how many instructions come before a viewed one. */
static uint32_t etm_run_resources(Etm *etm, uint32_t count)
{
    EtmOutcome outcome =
        etm_resources_run(&etm->regs, &etm->trace.plan, etm->trace.context.el,
                          etm->trace.atoms.run_start, count);

    etm->trace.events_due |= outcome.events;
    etm->trace.timestamp_due |= outcome.timestamp;
    etm->trace.instructions_since_timestamp += count;
    return outcome.unviewed;
}

static void etm_record_run(Etm *etm, uint64_t first_traced, uint64_t end)
{
    if (etm->truth) {
        const EtmContext *now = &etm->trace.context;

        truth_run(etm->truth,
                  &(TruthContext){now->el, now->context_id, now->vmid},
                  etm->trace.atoms.run_start, first_traced, end);
    }
}

G_GNUC_NO_INLINE static bool etm_end_viewed_run(Etm *etm, uint64_t end)
{
    uint32_t count = etm_run_length(etm, end);
    uint32_t unviewed = etm_run_resources(etm, count);
    uint64_t first_traced;

    if (etm->trace.runs_to_lose) {
        etm->trace.runs_to_lose--;
        unviewed = count;
    }
    if (etm->sink_stopped) {
        etm->trace.following = false;
        unviewed = count;
    }
    first_traced = etm->trace.atoms.run_start + UINT64_C(4) * unviewed;
    if (unviewed > 0) {
        etm_close_trace(etm);
    }
    if (unviewed < count && !etm->trace.following) {
        etm_open_trace(etm, first_traced);
    }
    etm_record_run(etm, first_traced, end);
    return etm->trace.following;
}

/* The run ends before @end. Return whether its ending is to be traced. */
static inline bool etm_end_run(Etm *etm, uint64_t end)
{
    uint32_t count = (end - etm->trace.atoms.run_start) / 4;

    if (etm->trace.watch != ETM_WATCH_ATOMS) {
        return etm_end_viewed_run(etm, end);
    }
    etm->trace.timestamp_due |=
        etm_resources_pace(&etm->regs, &etm->trace.plan, count);
    etm->trace.instructions_since_timestamp += count;
    return true;
}

void etm_atoms_full(Etm *etm, uint64_t next_pc)
{
    etm_after_atoms(etm);
    etm_end_run(etm, next_pc);
    etm_start_run(etm, next_pc);
}

static bool etm_is_broadcast(const Etm *etm, uint64_t pc)
{
    return etm_has_config(etm, TRCCONFIGR_BB) &&
           etm_resources_broadcast(&etm->regs, etm->trace.context.el, pc);
}

void etm_direct_branch(Etm *etm, bool taken, uint64_t pc, uint64_t next_pc)
{
    if (etm_end_run(etm, pc + 4)) {
        etm_send_atom(etm, taken);
        if (taken && etm_is_broadcast(etm, pc)) {
            etm_encode_address(etm_after_atoms(etm), etm_align(next_pc));
        }
    }
    etm_start_run(etm, etm_align(next_pc));
}

/* Every return comes here, so all that is rare is kept out of line. */
__attribute__((flatten)) void etm_indirect_branch(Etm *etm, uint64_t pc,
                                                  uint64_t next_pc)
{
    Atoms *atoms = &etm->trace.atoms;

    next_pc = etm_align(next_pc);
    if (etm_end_run(etm, pc + 4)) {
        atoms_add(atoms, true);
        etm_encode_jump(&etm->encoder, atoms->bits, next_pc);
        atoms->bits = ATOMS_EMPTY;
    }
    etm_start_run(etm, next_pc);
}

/* Take on the CPU's context. If that shows in the trace, send it and the PC. */
static bool etm_change_context(Etm *etm, const EtmCpu *cpu)
{
    EtmContext old = etm->trace.context;
    EtmContext *now = &etm->trace.context;
    unsigned ids;

    now->el = cpu->el;
    now->context_id = cpu->contextidr_el1;
    now->vmid = etm_has_config(etm, TRCCONFIGR_VMIDOPT) ? cpu->contextidr_el2
                                                        : cpu->vmid;
    ids = etm_traced_ids(etm) &
          ((now->context_id != old.context_id ? ETM_WITH_CONTEXT_ID : 0) |
           (now->vmid != old.vmid ? ETM_WITH_VMID : 0));
    if (!etm->trace.following || (!ids && now->el == old.el)) {
        return false;
    }
    etm_send_position(etm, etm_align(cpu->pc), ids);
    return true;
}

void etm_isb(Etm *etm, const EtmCpu *cpu_after)
{
    if (etm_end_run(etm, cpu_after->pc)) {
        etm_send_atom(etm, true);
        etm_after_atoms(etm);
    }
    etm_change_context(etm, cpu_after);
    etm_start_run(etm, cpu_after->pc);
}

void etm_exception(Etm *etm, ArmException type, uint64_t return_address)
{
    return_address = etm_align(return_address);
    if (etm_end_run(etm, return_address)) {
        etm_encode_exception(etm_after_atoms(etm), type, return_address);
    }
    if (etm->truth) {
        truth_exception(etm->truth, type, return_address, etm->trace.following);
    }
}

void etm_exception_return(Etm *etm, uint64_t pc)
{
    if (etm_end_run(etm, pc + 4)) {
        etm_send_atom(etm, true);
        /* A decoder of ETE tells a return by its opcode. */
        etm->trace.returning = !etm->is_ete;
    }
}

unsigned etm_cycle_levels(const Etm *etm)
{
    return etm->trace.running && etm_has_config(etm, TRCCONFIGR_CCI)
               ? REG_GET(~etm->regs.victlr, TRCVICTLR_EXLEVEL_NS)
               : 0;
}

static EtmWatch etm_watch_for(const Etm *etm, const EtmCpu *cpu)
{
    if (!etm->trace.running || !cpu->traceable ||
        (etm_excludes_level(&etm->regs, cpu->el) && !etm->trace.plan.steps)) {
        return ETM_WATCH_NOTHING;
    }
    if (etm->trace.plan.steps || etm->truth || etm->overflow_every ||
        etm_has_config(etm, TRCCONFIGR_BB | TRCCONFIGR_CCI)) {
        return ETM_WATCH_WAYPOINTS;
    }
    return ETM_WATCH_ATOMS;
}

void etm_arrive(Etm *etm, const EtmCpu *cpu)
{
    uint64_t pc = etm_align(cpu->pc);

    if (!etm->trace.running) {
        return;
    }
    etm->trace.watch = etm_watch_for(etm, cpu);
    if (!cpu->traceable || etm_excludes_level(&etm->regs, cpu->el)) {
        etm_close_trace(etm);
    }
    if (!etm_change_context(etm, cpu) && etm->trace.following) {
        etm_encode_address(etm_after_atoms(etm), pc);
    }
    if (etm->trace.returning) {
        etm_encode_exception_return(etm_after_atoms(etm));
        etm->trace.returning = false;
    }
    etm_start_run(etm, pc);
    if (etm->trace.watch != ETM_WATCH_NOTHING && !etm->trace.following &&
        !etm->trace.plan.steps && !etm->trace.runs_to_lose) {
        etm_open_trace(etm, pc);
        etm_publish(etm);
    }
}

static void etm_start_truth(Etm *etm)
{
    uint32_t registers[SNAPSHOT_REGISTERS];

    for (SnapshotRegister i = 0; i < SNAPSHOT_REGISTERS; i++) {
        registers[i] = cs_read(&etm->component, snapshot_register_offset(i));
    }
    if (!etm->is_ete) {
        registers[SNAPSHOT_DEVARCH] = 0;
    }
    truth_start(etm->truth,
                etm->sink.name(etm->sink.opaque, etm->regs.traceidr),
                etm->sink.is_raw, registers);
}

static void etm_start_running(Etm *etm)
{
    etm->trace.plan = etm_resources_plan(&etm->regs);
    etm->trace.runs_to_lose = 0;
    etm_send_sync(etm);
    if (etm->truth) {
        etm_start_truth(etm);
    }
}

static void etm_break_off(Etm *etm, const EtmCpu *cpu)
{
    if (etm->trace.watch != ETM_WATCH_NOTHING) {
        /* No waypoint ends this run, so no decoder will see it. */
        etm_run_resources(etm, etm_run_length(etm, etm_align(cpu->pc)));
        etm_record_run(etm, etm_align(cpu->pc), etm_align(cpu->pc));
    }
    etm_cpu_reset(etm);
}

void etm_resume(Etm *etm, const EtmCpu *cpu)
{
    if (etm->trace.running) {
        etm_break_off(etm, cpu);
        etm_send_sync(etm);
        etm_arrive(etm, cpu);
    }
}

void etm_update(Etm *etm, const EtmCpu *cpu)
{
    bool should_run = etm->enabled && !etm->os_locked;

    if (should_run == etm->trace.running &&
        etm_watch_for(etm, cpu) == etm->trace.watch) {
        return;
    }
    etm_break_off(etm, cpu);
    if (should_run && !etm->trace.running) {
        etm_start_running(etm);
    } else if (!should_run) {
        etm_output_drain(etm);
    }
    etm->trace.running = should_run;
    etm_arrive(etm, cpu);
}

void etm_cpu_reset(Etm *etm)
{
    etm_close_trace(etm);
    etm_publish(etm);
    etm->trace.watch = ETM_WATCH_NOTHING;
}
