/*
 * An ETMv4.4 or ETE trace unit for one CPU.
 *
 * The CPU's thread owns the trace state and takes no lock. A register write
 * never starts or stops tracing itself: it asks the host to call etm_update()
 * on that thread, between two instructions. The trace registers are read-only
 * in between.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef HW_CORESIGHT_ETM_ETM_H
#define HW_CORESIGHT_ETM_ETM_H

#include <pthread.h>

#include "cpu-model/flow.h"
#include "hw-coresight/component.h"
#include "hw-coresight/etm/packets.h"
#include "hw-coresight/etm/resources.h"
#include "hw-coresight/sink.h"
#include "trace-truth/record/record.h"

/* How closely the ETM must be told about the code that now runs. */
typedef enum EtmWatch {
    ETM_WATCH_NOTHING,
    /*
     * Direct branches need not be reported. Instead each is added to
     * EtmTrace.atoms, and etm_atoms_full() is called when that is full.
     */
    ETM_WATCH_ATOMS,
    ETM_WATCH_WAYPOINTS,
} EtmWatch;

/* The CPU as the ETM sees it. */
typedef struct EtmCpu {
    uint64_t pc;
    bool traceable; /* Non-secure AArch64, and allowed by TRFCR */
    uint32_t el;
    uint32_t contextidr_el1;
    uint32_t contextidr_el2;
    uint32_t vmid;
} EtmCpu;

typedef struct EtmHost {
    void (*request_update)(void *opaque);
    uint64_t (*timestamp)(void *opaque);
    uint64_t (*cycles)(void *opaque);
} EtmHost;

typedef struct EtmTrace {
    /*
     * Where the CPU is. The atoms' run_start is the first instruction after the
     * last waypoint.
     */
    Atoms atoms;
    uint32_t watch; /* an EtmWatch */
    bool running;
    bool returning; /* between an ERET and its target */
    EtmContext context;
    EtmPlan plan;

    /* What the decoder knows and is owed. */
    bool following; /* it knows run_start and the context */
    bool timestamp_due;
    bool sync_requested; /* by a sink, from any thread */
    uint32_t events_due;
    uint32_t runs_to_lose;
    uint64_t instructions_since_timestamp;
    uint64_t bytes_since_sync;
    uint64_t bytes_since_overflow;
    uint64_t cycles_at_count;
} EtmTrace;

typedef struct Etm {
    CsComponent component;
    const EtmHost *host; /* called with component.opaque */
    TraceSink sink;
    bool is_ete; /* etm_become_ete() sets this */
    bool has_el2;
    bool has_cycle_counter;
    uint32_t overflow_every; /* bytes between injected overflows, or 0 */
    TruthCpu *truth;         /* or NULL */

    /*
     * A sink that can fill up keeps these true. It takes so many more bytes
     * before it is all but full, or else takes none.
     */
    uint64_t sink_room;
    bool sink_stopped;

    /* Registers. */
    bool enabled;
    bool os_locked;
    uint32_t pdcr;
    EtmRegisters regs;

    EtmTrace trace;

    /* Packets up to @published are whole, and any thread may send them. */
    pthread_mutex_t send_lock;
    uint32_t published;
    uint32_t sent;
    EtmEncoder encoder;
} Etm;

void etm_init(Etm *etm, const EtmHost *host, TraceSink sink);
void etm_become_ete(Etm *etm);

/* Whether an ETE has a system register for this @offset in an ETM's block. */
bool ete_has_register(uint32_t offset);

/* An ETE follows its CPU's OS lock. */
void etm_set_os_lock(Etm *etm, bool locked);

/* Send what a snapshot has no room for. */
void etm_machine_stopped(Etm *etm);

/* Adopt a state that was loaded from outside; false if it is impossible. */
bool etm_state_loaded(Etm *etm);

/* A bit for each exception level whose cycles the ETM now needs to know. */
unsigned etm_cycle_levels(const Etm *etm);

/*
 * The rest is for the CPU's thread. These may change EtmTrace.watch.
 */

/* The ETM was enabled or disabled, or cpu->traceable may have changed. */
void etm_update(Etm *etm, const EtmCpu *cpu);

/* The CPU arrived at an exception's vector, or at an ERET's target. */
void etm_arrive(Etm *etm, const EtmCpu *cpu);

/* Send all that is known so far. */
void etm_flush(Etm *etm);

/* The sink takes trace again, so start as for a decoder that knows nothing. */
void etm_resume(Etm *etm, const EtmCpu *cpu);

/* The CPU was reset; etm_update() follows before it runs. */
void etm_cpu_reset(Etm *etm);

/* These are called only while the ETM watches. */
void etm_atoms_full(Etm *etm, uint64_t next_pc);
void etm_direct_branch(Etm *etm, bool taken, uint64_t pc, uint64_t next_pc);
void etm_indirect_branch(Etm *etm, uint64_t pc, uint64_t next_pc);
void etm_isb(Etm *etm, const EtmCpu *cpu_after);
void etm_exception(Etm *etm, ArmException type, uint64_t return_address);
void etm_exception_return(Etm *etm, uint64_t pc);

#endif
