/*
 * Software learns what an ETM can do from its ID registers. It clears the OS
 * lock, programs the trace registers while the unit is idle, and then enables
 * it with TRCPRGCTLR. TRCSTATR says when it has become idle again.
 *
 * The ID registers here promise only what this trace unit does. It has no
 * return stack, data trace, single-shot or context comparator, external input
 * or stall. An ETE is the same unit behind system registers, of which it has
 * only those that its features need.
 *
 * Arm Embedded Trace Macrocell Architecture Specification, ETMv4 (IHI 0064),
 * under each register's name, and "Synchronization of register updates".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/etm/etm.h"

#include "hw-coresight/atb.h"
#include "hw-coresight/etm/output.h"

enum {
    TRCPRGCTLR = 0x004,
    TRCPROCSELR = 0x008,
    TRCSTATR = 0x00c,
    TRCRSR = 0x028,
    TRCEXTINSELR = 0x120,
    TRCIDR8 = 0x180,
    TRCIDR13 = 0x194,
    TRCIDR0 = 0x1e0,
    TRCIDR1 = 0x1e4,
    TRCIDR2 = 0x1e8,
    TRCIDR3 = 0x1ec,
    TRCIDR4 = 0x1f0,
    TRCIDR5 = 0x1f4,
    TRCIDR7 = 0x1fc,
    TRCOSLAR = 0x300,
    TRCOSLSR = 0x304,
    TRCPDCR = 0x310,
    TRCPDSR = 0x314,
    TRCCLAIMSET = 0xfa0,
    TRCCLAIMCLR = 0xfa4,
    TRCAUTHSTATUS = 0xfb8,
    TRCDEVARCH = 0xfbc,
    TRCDEVID = 0xfc8,
};

#define TRCPRGCTLR_EN REG_BIT(0)
#define TRCSTATR_IDLE REG_BIT(0)
#define TRCSTATR_PMSTABLE REG_BIT(1)
#define TRCOSLAR_OSLK REG_BIT(0)
#define TRCOSLSR_OSLK REG_BIT(1)
#define TRCOSLSR_OSLM_IMPLEMENTED REG_BIT(3)
#define TRCOSLSR_OSLM_OF_CPU REG_BIT(4)
#define TRCPDCR_PU REG_BIT(3)
#define TRCPDSR_POWER REG_BIT(0)
#define TRCPDSR_OSLK REG_BIT(5)

#define TRCIDR0_RES1 REG_BIT(0)
#define TRCIDR0_TRCBB REG_BIT(5)
#define TRCIDR0_TRCCCI REG_BIT(7)
#define TRCIDR0_NUMEVENT REG_FIELD(11, 10)
#define TRCIDR0_TSSIZE REG_FIELD(28, 24)
#define TRCIDR0_COMMOPT REG_BIT(29) /* cycle counts have no commit field */
#define TRCIDR1_TRCARCHMIN REG_FIELD(7, 4)
#define TRCIDR1_TRCARCHMAJ REG_FIELD(11, 8)
#define TRCIDR1_RES1 REG_FIELD(15, 12)
#define TRCIDR1_DESIGNER REG_FIELD(31, 24)
#define TRCIDR2_IASIZE REG_FIELD(4, 0)
#define TRCIDR2_CIDSIZE REG_FIELD(9, 5)
#define TRCIDR2_VMIDSIZE REG_FIELD(14, 10)
#define TRCIDR2_CCSIZE REG_FIELD(28, 25) /* in bits, less 12 */
#define TRCIDR2_VMIDOPT REG_FIELD(30, 29)
#define TRCIDR3_CCITMIN REG_FIELD(11, 0)
#define TRCIDR3_EXLEVEL_NS REG_FIELD(23, 20)
#define TRCIDR4_NUMACPAIRS REG_FIELD(3, 0)
#define TRCIDR4_NUMRSPAIR REG_FIELD(19, 16)
#define TRCIDR5_TRACEIDSIZE REG_FIELD(21, 16)
#define TRCIDR5_NUMSEQSTATE REG_FIELD(27, 25)
#define TRCIDR5_NUMCNTR REG_FIELD(30, 28)

#define TRCDEVARCH_ARCHID REG_FIELD(15, 0)
#define TRCDEVARCH_REVISION REG_FIELD(19, 16)
#define TRCDEVARCH_PRESENT REG_BIT(20)
#define TRCDEVARCH_ARCHITECT REG_FIELD(31, 21)

/* This is an ETMv4.4 with the part number of a Cortex-A53's. */
#define ARCH_MAJOR 4
#define ARCH_MINOR 4
#define ARCHID_ETMV4 0x4a13
#define ARCHID_ETE 0x5a13
#define ARCH_IN_DEVARCH 0xf /* an ETE gives its version there alone */
#define ARCHITECT_ARM (JEP106_ARM_CONTINUATION << 7 | JEP106_ARM_ID)
#define DESIGNER_ARM 'A'
#define ETM_PART 0x95d

/* TRCCONFIGR can choose CONTEXTIDR_EL2 for the VMID. */
#define VMIDOPT_SELECTABLE 1

#define TWO_EVENTS \
    (EVENT_FIELDS_AT(EVENT_BYTE(0)) | EVENT_FIELDS_AT(EVENT_BYTE(1)))
#define FOUR_EVENTS                                \
    (TWO_EVENTS | EVENT_FIELDS_AT(EVENT_BYTE(2)) | \
     EVENT_FIELDS_AT(EVENT_BYTE(3)))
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
    {"TRCPROCSELR", TRCPROCSELR, 1, 0, 0},
    {"TRCCONFIGR", 0x010, 1, CONFIGR_MASK, FIELD_OF(configr)},
    {"TRCAUXCTLR", 0x018, 1, 0, 0},
    {"TRCEVENTCTL0R", 0x020, 1, FOUR_EVENTS, FIELD_OF(eventctl0r)},
    {"TRCEVENTCTL1R", 0x024, 1, TRCEVENTCTL1R_INSTEN, FIELD_OF(eventctl1r)},
    {"TRCRSR", TRCRSR, 1, TRCRSR_STATUS, FIELD_OF(rsr)},
    {"TRCSTALLCTLR", 0x02c, 1, 0, 0},
    {"TRCTSCTLR", 0x030, 1, EVENT_FIELDS, FIELD_OF(tsctlr)},
    {"TRCSYNCPR", 0x034, 1, TRCSYNCPR_PERIOD, FIELD_OF(syncpr)},
    {"TRCCCCTLR", 0x038, 1, TRCCCCTLR_THRESHOLD, FIELD_OF(ccctlr)},
    {"TRCBBCTLR", 0x03c, 1, TRCBBCTLR_RANGE | TRCBBCTLR_MODE_INCLUDE,
     FIELD_OF(bbctlr)},
    {"TRCTRACEIDR", 0x040, 1, TRCTRACEIDR_TRACEID, FIELD_OF(traceidr)},
    {"TRCQCTLR", 0x044, 1, 0, 0},
    {"TRCVICTLR", 0x080, 1,
     EVENT_FIELDS | TRCVICTLR_SSSTATUS | TRCVICTLR_EXLEVEL_NS,
     FIELD_OF(victlr)},
    {"TRCVIIECTLR", 0x084, 1, TRCVIIECTLR_INCLUDE | TRCVIIECTLR_EXCLUDE,
     FIELD_OF(viiectlr)},
    {"TRCVISSCTLR", 0x088, 1, TRCVISSCTLR_START | TRCVISSCTLR_STOP,
     FIELD_OF(vissctlr)},
    {"TRCVIPCSSCTLR", 0x08c, 1, 0, 0},
    {"TRCSEQEVR", 0x100, ETM_SEQUENCER_STATES - 1, TWO_EVENTS,
     FIELD_OF(seqevr)},
    {"TRCSEQRSTEVR", 0x118, 1, EVENT_FIELDS, FIELD_OF(seqrstevr)},
    {"TRCSEQSTR", 0x11c, 1, TRCSEQSTR_STATE, FIELD_OF(seqstr)},
    {"TRCEXTINSELR", TRCEXTINSELR, 1, 0, 0},
    {"TRCCNTRLDVR", 0x140, ETM_COUNTERS, TRCCNTVR_VALUE, FIELD_OF(cntrldvr)},
    {"TRCCNTCTLR", 0x150, ETM_COUNTERS,
     TWO_EVENTS | TRCCNTCTLR_RLDSELF | TRCCNTCTLR_CNTCHAIN, FIELD_OF(cntctlr)},
    {"TRCCNTVR", 0x160, ETM_COUNTERS, TRCCNTVR_VALUE, FIELD_OF(cntvr)},
    {"TRCRSCTLR", 0x208, ETM_SELECTORS - 2,
     TRCRSCTLR_SELECT | TRCRSCTLR_GROUP | TRCRSCTLR_INV | TRCRSCTLR_PAIRINV,
     FIELD_OF(rsctlr[2])},
    {"TRCACVR", 0x400, 2 * ETM_COMPARATORS, UINT32_MAX, FIELD_OF(acvr)},
    {"TRCACATR", 0x480, 2 * ETM_COMPARATORS, TRCACATR_EXLEVEL_NS,
     FIELD_OF(acatr)},
    {"TRCCIDCCTLR", 0x680, 2, 0, 0},
    {"TRCVMIDCCTLR", 0x688, 2, 0, 0},
};

static const TraceRegister *etm_find_register(uint32_t offset)
{
    for (size_t i = 0; i < G_N_ELEMENTS(trace_registers); i++) {
        const TraceRegister *reg = &trace_registers[i];

        if (offset - reg->offset < 4 * reg->count) {
            return reg;
        }
    }
    return NULL;
}

static const TraceRegister *etm_own_register(const Etm *etm, uint32_t offset)
{
    return offset != TRCRSR || etm->is_ete ? etm_find_register(offset) : NULL;
}

bool ete_has_register(uint32_t offset)
{
    switch (offset) {
    case TRCPROCSELR:
    case TRCEXTINSELR:
        return false;
    case TRCPRGCTLR:
    case TRCSTATR:
    case TRCIDR0 ... TRCIDR7:
    case TRCIDR8 ... TRCIDR13:
    case TRCOSLSR:
    case TRCCLAIMSET:
    case TRCCLAIMCLR:
    case TRCAUTHSTATUS:
    case TRCDEVARCH:
    case TRCDEVID:
        return true;
    default:
        return etm_find_register(offset);
    }
}

static uint32_t *etm_storage(Etm *etm, const TraceRegister *reg,
                             uint32_t offset)
{
    return (uint32_t *)((char *)&etm->regs + reg->field + offset - reg->offset);
}

/* The sizes of addresses, IDs and timestamps are in bytes. */
static uint32_t etm_read_id(const Etm *etm, uint32_t offset)
{
    switch (offset) {
    case TRCIDR0:
        return TRCIDR0_RES1 | TRCIDR0_TRCBB | TRCIDR0_COMMOPT |
               (etm->has_cycle_counter ? TRCIDR0_TRCCCI : 0) |
               REG_PUT(TRCIDR0_NUMEVENT, ETM_EVENTS - 1) |
               REG_PUT(TRCIDR0_TSSIZE, 8);
    case TRCIDR1:
        return TRCIDR1_RES1 | REG_PUT(TRCIDR1_DESIGNER, DESIGNER_ARM) |
               REG_PUT(TRCIDR1_TRCARCHMAJ,
                       etm->is_ete ? ARCH_IN_DEVARCH : ARCH_MAJOR) |
               REG_PUT(TRCIDR1_TRCARCHMIN,
                       etm->is_ete ? ARCH_IN_DEVARCH : ARCH_MINOR);
    case TRCIDR2:
        /* WFXMODE is 0: WFI and WFE are not waypoints. */
        return REG_PUT(TRCIDR2_IASIZE, 8) | REG_PUT(TRCIDR2_CIDSIZE, 4) |
               REG_PUT(TRCIDR2_CCSIZE, ETM_CYCLE_COUNT_BITS - 12) |
               (etm->has_el2 ? REG_PUT(TRCIDR2_VMIDSIZE, 4) |
                                   REG_PUT(TRCIDR2_VMIDOPT, VMIDOPT_SELECTABLE)
                             : 0);
    case TRCIDR3:
        return REG_PUT(TRCIDR3_CCITMIN, ETM_MIN_CYCLE_THRESHOLD) |
               REG_PUT(TRCIDR3_EXLEVEL_NS, REG_LOW_BITS(etm->has_el2 ? 3 : 2));
    case TRCIDR4:
        return REG_PUT(TRCIDR4_NUMACPAIRS, ETM_COMPARATORS / 2) |
               REG_PUT(TRCIDR4_NUMRSPAIR, ETM_SELECTORS / 2 - 1);
    case TRCIDR5:
        return REG_PUT(TRCIDR5_TRACEIDSIZE,
                       __builtin_popcountll(TRCTRACEIDR_TRACEID)) |
               REG_PUT(TRCIDR5_NUMSEQSTATE, ETM_SEQUENCER_STATES) |
               REG_PUT(TRCIDR5_NUMCNTR, ETM_COUNTERS);
    default:
        return 0;
    }
}

/* A register that is no trace register, or -1 if there is none. */
static int64_t etm_read_status_or_id(const Etm *etm, uint32_t offset)
{
    switch (offset) {
    case TRCPRGCTLR:
        return etm->enabled ? TRCPRGCTLR_EN : 0;
    case TRCSTATR:
        return etm->trace.running ? 0 : TRCSTATR_IDLE | TRCSTATR_PMSTABLE;
    case TRCOSLSR:
        return (etm->is_ete ? TRCOSLSR_OSLM_OF_CPU
                            : TRCOSLSR_OSLM_IMPLEMENTED) |
               (etm->os_locked ? TRCOSLSR_OSLK : 0);
    case TRCPDCR:
        return etm->pdcr;
    case TRCPDSR:
        return TRCPDSR_POWER | (etm->os_locked ? TRCPDSR_OSLK : 0);
    case TRCIDR0 ... TRCIDR7:
    case TRCIDR8 ... TRCIDR13:
        return etm_read_id(etm, offset);
    default:
        return -1;
    }
}

static bool etm_read(CsComponent *c, uint32_t offset, uint32_t *value)
{
    Etm *etm = (Etm *)c;
    const TraceRegister *reg = etm_own_register(etm, offset);
    int64_t result = reg ? *etm_storage(etm, reg, offset) & reg->mask
                         : etm_read_status_or_id(etm, offset);

    *value = MAX(result, 0);
    return result >= 0;
}

static void etm_drop_absent_features(Etm *etm)
{
    if (!etm->has_cycle_counter) {
        etm->regs.configr &= ~TRCCONFIGR_CCI;
    }
    if (!etm->has_el2) {
        etm->regs.configr &= ~(TRCCONFIGR_VMID | TRCCONFIGR_VMIDOPT);
    }
}

static void etm_write_trace_register(Etm *etm, const TraceRegister *reg,
                                     uint32_t offset, uint32_t value)
{
    if (etm->trace.running || (etm->enabled && !etm->os_locked)) {
        cs_guest_error(&etm->component,
                       "%s: written while the ETM is not idle; ignored",
                       reg->name);
    } else if (reg->mask) {
        *etm_storage(etm, reg, offset) = value & reg->mask;
        etm_drop_absent_features(etm);
    }
}

static void etm_control_changed(Etm *etm)
{
    bool should_run = etm->enabled && !etm->os_locked;
    uint32_t id = etm->regs.traceidr;

    if (should_run && !etm->sink.is_raw && !atb_id_is_valid(id)) {
        cs_guest_error(&etm->component,
                       "TRCTRACEIDR: ID 0x%x is reserved; trace is dropped",
                       id);
    }
    if (should_run != etm->trace.running) {
        etm->host->request_update(etm->component.opaque);
    }
}

void etm_set_os_lock(Etm *etm, bool locked)
{
    etm->os_locked = locked;
    etm_control_changed(etm);
}

static bool etm_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    Etm *etm = (Etm *)c;
    const TraceRegister *reg = etm_own_register(etm, offset);

    if (reg) {
        etm_write_trace_register(etm, reg, offset, value);
    } else if (offset == TRCPRGCTLR) {
        etm->enabled = value & TRCPRGCTLR_EN;
        etm_control_changed(etm);
    } else if (offset == TRCOSLAR) {
        etm_set_os_lock(etm, value & TRCOSLAR_OSLK);
    } else if (offset == TRCPDCR) {
        etm->pdcr = value & TRCPDCR_PU;
    } else {
        return false;
    }
    return true;
}

/* The CPU's thread is not running. */
static void etm_reset(CsComponent *c)
{
    Etm *etm = (Etm *)c;

    etm->enabled = false;
    etm->os_locked = true;
    etm->pdcr = 0;
    etm->regs = (EtmRegisters){0};
    etm->trace = (EtmTrace){.atoms.bits = ATOMS_EMPTY};
    etm->encoder.length = etm->published = etm->sent = 0;
}

static void etm_request(CsComponent *c, CsRequest request)
{
    Etm *etm = (Etm *)c;

    if (request == CS_REQUEST_FLUSH) {
        etm_output_send(etm);
    } else {
        __atomic_store_n(&etm->trace.sync_requested, true, __ATOMIC_RELAXED);
    }
}

bool etm_state_loaded(Etm *etm)
{
    for (size_t i = 0; i < G_N_ELEMENTS(trace_registers); i++) {
        const TraceRegister *reg = &trace_registers[i];

        for (uint32_t n = 0; reg->mask && n < reg->count; n++) {
            *etm_storage(etm, reg, reg->offset + 4 * n) &= reg->mask;
        }
    }
    etm_drop_absent_features(etm);
    etm->trace.plan = etm_resources_plan(&etm->regs);
    etm->encoder.length = etm->published;
    return etm->trace.atoms.bits != 0 && !(etm->trace.atoms.bits >> 63) &&
           etm->trace.context.el <= 3 &&
           etm->encoder.addresses_known <= ETM_ADDRESS_HISTORY &&
           etm->trace.watch <= ETM_WATCH_WAYPOINTS &&
           etm->sent <= etm->published && etm->published < ETM_RAW_BATCH_SIZE;
}

void etm_init(Etm *etm, const EtmHost *host, TraceSink sink)
{
    static const CsOps ops = {
        .read = etm_read,
        .write = etm_write,
        .reset = etm_reset,
        .request = etm_request,
    };

    etm->component.ops = &ops;
    etm->component.identity = (CsIdentity){
        .pid = CS_ARM_PART(ETM_PART),
        .devtype = DEVTYPE_SOURCE_PROCESSOR,
        .devarch = REG_PUT(TRCDEVARCH_ARCHITECT, ARCHITECT_ARM) |
                   TRCDEVARCH_PRESENT |
                   REG_PUT(TRCDEVARCH_REVISION, ARCH_MINOR) |
                   REG_PUT(TRCDEVARCH_ARCHID, ARCHID_ETMV4),
        .authstatus = REG_PUT(AUTHSTATUS_NSNID, AUTH_ENABLED) |
                      REG_PUT(AUTHSTATUS_SNID, AUTH_DISABLED),
    };
    etm->host = host;
    etm->sink = sink;
    etm->sink_room = UINT64_MAX;
    etm->trace.atoms.bits = ATOMS_EMPTY;
    pthread_mutex_init(&etm->send_lock, NULL);
}

void etm_become_ete(Etm *etm)
{
    etm->is_ete = true;
    etm->component.identity.devarch =
        REG_PUT(TRCDEVARCH_ARCHITECT, ARCHITECT_ARM) | TRCDEVARCH_PRESENT |
        REG_PUT(TRCDEVARCH_ARCHID, ARCHID_ETE);
}
