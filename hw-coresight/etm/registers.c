/*
 * The ETM's programmers' model. The ID registers promise only what the trace
 * unit does: there is no return stack, data trace, single-shot or context
 * comparator, external input or stalling.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/etm.h"

#include <string.h>

#include "hw-coresight/atb.h"
#include "hw-coresight/etm/output.h"

enum {
    TRCPRGCTLR = 0x004,
    TRCSTATR = 0x00c,
    TRCIDR8 = 0x180,
    TRCIDR13 = 0x194,
    TRCIDR0 = 0x1e0,
    TRCIDR1 = 0x1e4,
    TRCIDR2 = 0x1e8,
    TRCIDR3 = 0x1ec,
    TRCIDR4 = 0x1f0,
    TRCIDR5 = 0x1f4,
    TRCIDR6 = 0x1f8,
    TRCIDR7 = 0x1fc,
    TRCOSLAR = 0x300,
    TRCOSLSR = 0x304,
    TRCPDCR = 0x310,
    TRCPDSR = 0x314,
};

#define STATR_IDLE_AND_STABLE 0x3
#define OSLSR_IMPLEMENTED 0x8
#define OSLSR_LOCKED 0x2
#define PDCR_POWER_UP 0x8
#define PDSR_POWERED 0x1
#define PDSR_LOCKED 0x20

/* Branch broadcast, 64-bit timestamps, no commit fields. */
#define IDR0 (0x28000021 | (ETM_EVENTS - 1) << 10)
#define IDR0_WITH_CYCLE_COUNTER 0x80
/* Designed by Arm, ETMv4.4. */
#define IDR1 0x4100f440
/* 64-bit addresses and 32-bit context IDs. WFI and WFE are not waypoints. */
#define IDR2 (0x00000088 | (ETM_CYCLE_COUNT_BITS - 12) << 25)
/* A 32-bit VMID, which may be CONTEXTIDR_EL2. */
#define IDR2_WITH_EL2 0x20001000
/* Non-secure EL0 and EL1. */
#define IDR3 (0x00300000 | ETM_MIN_CYCLE_THRESHOLD)
#define IDR3_WITH_EL2 0x00400000
#define IDR4 ((ETM_SELECTORS / 2 - 1) << 16 | ETM_COMPARATORS / 2)
/* 7-bit trace IDs. */
#define IDR5 (ETM_COUNTERS << 28 | ETM_SEQUENCER_STATES << 25 | 0x00070000)

#define EVENT_MASK 0x8f
#define CONFIGR_MASK                                                     \
    (TRCCONFIGR_BB | TRCCONFIGR_CCI | TRCCONFIGR_CID | TRCCONFIGR_VMID | \
     TRCCONFIGR_TS | TRCCONFIGR_VMIDOPT)

/* @count trace registers in a row. Those without a mask are RES0. */
typedef struct TraceRegister {
    const char *name;
    uint32_t offset;
    uint32_t count;
    uint32_t mask;
    size_t field;
} TraceRegister;

#define FIELD_OF(name) offsetof(EtmRegisters, name)

static const TraceRegister trace_registers[] = {
    {"TRCPROCSELR", 0x008, 1, 0, 0},
    {"TRCCONFIGR", 0x010, 1, CONFIGR_MASK, FIELD_OF(configr)},
    {"TRCAUXCTLR", 0x018, 1, 0, 0},
    {"TRCEVENTCTL0R", 0x020, 1, 0x8f8f8f8f, FIELD_OF(eventctl0r)},
    {"TRCEVENTCTL1R", 0x024, 1, 0xf, FIELD_OF(eventctl1r)},
    {"TRCSTALLCTLR", 0x02c, 1, 0, 0},
    {"TRCTSCTLR", 0x030, 1, EVENT_MASK, FIELD_OF(tsctlr)},
    {"TRCSYNCPR", 0x034, 1, 0x1f, FIELD_OF(syncpr)},
    {"TRCCCCTLR", 0x038, 1, 0xfff, FIELD_OF(ccctlr)},
    {"TRCBBCTLR", 0x03c, 1, 0x10f, FIELD_OF(bbctlr)},
    {"TRCTRACEIDR", 0x040, 1, 0x7f, FIELD_OF(traceidr)},
    {"TRCQCTLR", 0x044, 1, 0, 0},
    {"TRCVICTLR", 0x080, 1, 0x70028f, FIELD_OF(victlr)},
    {"TRCVIIECTLR", 0x084, 1, 0x0f000f, FIELD_OF(viiectlr)},
    {"TRCVISSCTLR", 0x088, 1, 0xff00ff, FIELD_OF(vissctlr)},
    {"TRCVIPCSSCTLR", 0x08c, 1, 0, 0},
    {"TRCSEQEVR", 0x100, ETM_SEQUENCER_STATES - 1, 0x8f8f, FIELD_OF(seqevr)},
    {"TRCSEQRSTEVR", 0x118, 1, EVENT_MASK, FIELD_OF(seqrstevr)},
    {"TRCSEQSTR", 0x11c, 1, 0x3, FIELD_OF(seqstr)},
    {"TRCEXTINSELR", 0x120, 1, 0, 0},
    {"TRCCNTRLDVR", 0x140, ETM_COUNTERS, 0xffff, FIELD_OF(cntrldvr)},
    {"TRCCNTCTLR", 0x150, ETM_COUNTERS, 0x38f8f, FIELD_OF(cntctlr)},
    {"TRCCNTVR", 0x160, ETM_COUNTERS, 0xffff, FIELD_OF(cntvr)},
    {"TRCRSCTLR", 0x208, ETM_SELECTORS - 2, 0x3fffff, FIELD_OF(rsctlr[2])},
    {"TRCACVR", 0x400, 2 * ETM_COMPARATORS, UINT32_MAX, FIELD_OF(acvr)},
    {"TRCACATR", 0x480, 2 * ETM_COMPARATORS, 0x7000, FIELD_OF(acatr)},
    {"TRCCIDCCTLR", 0x680, 2, 0, 0},
    {"TRCVMIDCCTLR", 0x688, 2, 0, 0},
};

static const TraceRegister *find_register(uint32_t offset)
{
    for (size_t i = 0; i < G_N_ELEMENTS(trace_registers); i++) {
        const TraceRegister *reg = &trace_registers[i];

        if (offset - reg->offset < 4 * reg->count) {
            return reg;
        }
    }
    return NULL;
}

static uint32_t *storage(Etm *etm, const TraceRegister *reg, uint32_t offset)
{
    return (uint32_t *)((char *)&etm->regs + reg->field + offset - reg->offset);
}

/* A register that is no trace register, or -1 if there is none. */
static int64_t read_status_or_id(const Etm *etm, uint32_t offset)
{
    switch (offset) {
    case TRCPRGCTLR:
        return etm->enabled;
    case TRCSTATR:
        return etm->running ? 0 : STATR_IDLE_AND_STABLE;
    case TRCOSLSR:
        return OSLSR_IMPLEMENTED | (etm->os_locked ? OSLSR_LOCKED : 0);
    case TRCPDCR:
        return etm->pdcr;
    case TRCPDSR:
        return PDSR_POWERED | (etm->os_locked ? PDSR_LOCKED : 0);
    case TRCIDR0:
        return IDR0 | (etm->has_cycle_counter ? IDR0_WITH_CYCLE_COUNTER : 0);
    case TRCIDR1:
        return IDR1;
    case TRCIDR2:
        return IDR2 | (etm->has_el2 ? IDR2_WITH_EL2 : 0);
    case TRCIDR3:
        return IDR3 | (etm->has_el2 ? IDR3_WITH_EL2 : 0);
    case TRCIDR4:
        return IDR4;
    case TRCIDR5:
        return IDR5;
    case TRCIDR6:
    case TRCIDR7:
    case TRCIDR8 ... TRCIDR13:
        return 0;
    default:
        return -1;
    }
}

static bool etm_read(CsComponent *c, uint32_t offset, uint32_t *value)
{
    Etm *etm = (Etm *)c;
    const TraceRegister *reg = find_register(offset);
    int64_t result = reg ? *storage(etm, reg, offset) & reg->mask
                         : read_status_or_id(etm, offset);

    *value = MAX(result, 0);
    return result >= 0;
}

static void drop_absent_features(Etm *etm)
{
    if (!etm->has_cycle_counter) {
        etm->regs.configr &= ~TRCCONFIGR_CCI;
    }
    if (!etm->has_el2) {
        etm->regs.configr &= ~(TRCCONFIGR_VMID | TRCCONFIGR_VMIDOPT);
    }
}

static void write_trace_register(Etm *etm, const TraceRegister *reg,
                                 uint32_t offset, uint32_t value)
{
    if (etm->running || (etm->enabled && !etm->os_locked)) {
        cs_guest_error(&etm->component,
                       "%s: written while the ETM is not idle; ignored",
                       reg->name);
    } else if (reg->mask) {
        *storage(etm, reg, offset) = value & reg->mask;
        drop_absent_features(etm);
    }
}

static void control_changed(Etm *etm)
{
    bool should_run = etm->enabled && !etm->os_locked;
    uint32_t id = etm->regs.traceidr;

    if (should_run && (id < ATB_FIRST_ID || id > ATB_LAST_ID)) {
        cs_guest_error(&etm->component,
                       "TRCTRACEIDR: ID 0x%x is reserved; trace is dropped",
                       id);
    }
    if (should_run != etm->running) {
        etm->host->request_update(etm->component.opaque);
    }
}

static bool etm_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    Etm *etm = (Etm *)c;
    const TraceRegister *reg = find_register(offset);

    if (reg) {
        write_trace_register(etm, reg, offset, value);
    } else if (offset == TRCPRGCTLR) {
        etm->enabled = value & 1;
        control_changed(etm);
    } else if (offset == TRCOSLAR) {
        etm->os_locked = value & 1;
        control_changed(etm);
    } else if (offset == TRCPDCR) {
        etm->pdcr = value & PDCR_POWER_UP;
    } else {
        return false;
    }
    return true;
}

/* The CPU's thread is not running. */
static void etm_reset(CsComponent *c)
{
    Etm *etm = (Etm *)c;

    memset(&etm->enabled, 0, offsetof(Etm, send_lock) - offsetof(Etm, enabled));
    etm->encoder.length = etm->published = etm->sent = 0;
    etm->os_locked = true;
    etm->atoms = ETM_NO_ATOMS;
}

static void etm_request(CsComponent *c, CsRequest request)
{
    Etm *etm = (Etm *)c;

    if (request == CS_REQUEST_FLUSH) {
        etm_output_send(etm);
    } else {
        __atomic_store_n(&etm->sync_requested, true, __ATOMIC_RELAXED);
    }
}

bool etm_state_loaded(Etm *etm)
{
    for (size_t i = 0; i < G_N_ELEMENTS(trace_registers); i++) {
        const TraceRegister *reg = &trace_registers[i];

        for (uint32_t n = 0; reg->mask && n < reg->count; n++) {
            *storage(etm, reg, reg->offset + 4 * n) &= reg->mask;
        }
    }
    drop_absent_features(etm);
    etm->plan = etm_resources_plan(&etm->regs);
    etm->encoder.length = etm->published;
    return etm->atoms != 0 && !(etm->atoms >> 63) && etm->context.el <= 3 &&
           etm->watch <= ETM_WATCH_WAYPOINTS && etm->sent <= etm->published &&
           etm->published < ETM_BATCH_SIZE;
}

void etm_init(Etm *etm, const EtmHost *host)
{
    static const CsOps ops = {
        .read = etm_read,
        .write = etm_write,
        .reset = etm_reset,
        .request = etm_request,
    };

    etm->component.ops = &ops;
    etm->component.identity = (CsIdentity){
        .pid = 0x000bb95d,
        .devtype = 0x13,
        .devarch = 0x47744a13,
        .authstatus = 0x8c, /* only Non-secure code may be traced */
    };
    etm->host = host;
    etm->atoms = ETM_NO_ATOMS;
    pthread_mutex_init(&etm->send_lock, NULL);
}
