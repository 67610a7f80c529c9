/*
 * The Trace Memory Controller (TMC) stores trace in a circular buffer, or
 * passes it on as a FIFO. It is Disabled while CTL.TraceCaptEn is 0, and
 * Running once that is set. It is Stopped after a flush with FFCR.StopOnFl, or
 * after a memory error. Software programs it while it is Disabled, and reads
 * the trace once it is Stopped. It has no interrupt.
 *
 * Here every handshake completes within the write that asks for it. The
 * formatter is always on. Nothing drives the trigger input, and the software
 * FIFO mode is not implemented.
 *
 * CoreSight Trace Memory Controller Technical Reference Manual (DDI 0461): "TMC
 * architectural state machine", and "Restrictions while in stopped state".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tmc.h"

#include "hw-coresight/atb.h"
#include "hw-coresight/tmc-buffer.h"

enum {
    RSZ = 0x004,
    STS = 0x00c,
    RRD = 0x010,
    RRP = 0x014,
    RWP = 0x018,
    TRG = 0x01c,
    CTL = 0x020,
    MODE = 0x028,
    LBUFLEVEL = 0x02c,
    CBUFLEVEL = 0x030,
    BUFWM = 0x034,
    RRPHI = 0x038,
    RWPHI = 0x03c,
    AXICTL = 0x110,
    DBALO = 0x118,
    DBAHI = 0x11c,
    FFSR = 0x300,
    FFCR = 0x304,
    PSCR = 0x308,
};

#define RSZ_RSZ REG_FIELD(30, 0)
#define STS_FULL REG_BIT(0)
#define STS_TMCREADY REG_BIT(2)
#define STS_FTEMPTY REG_BIT(3)
#define STS_EMPTY REG_BIT(4)
#define STS_MEMERR REG_BIT(5)
#define CTL_TRACECAPTEN REG_BIT(0)
#define MODE_MODE REG_FIELD(1, 0)
#define MODE_CIRCULAR_BUFFER 0
#define MODE_HARDWARE_FIFO 2
#define FFSR_FTSTOPPED REG_BIT(1)
#define FFCR_ENFT REG_BIT(0)
#define FFCR_ENTI REG_BIT(1) /* which implies EnFt */
#define FFCR_FLUSHMAN REG_BIT(6)
#define FFCR_STOPONFL REG_BIT(12)

#define TMC_PART 0x961
#define DEVID_CONFIGTYPE REG_FIELD(7, 6)
#define DEVID_MEMWIDTH REG_FIELD(10, 8)
#define MEMWIDTH_64_BITS 3
#define AUTHSTATUS_NON_SECURE                 \
    (REG_PUT(AUTHSTATUS_NSID, AUTH_ENABLED) | \
     REG_PUT(AUTHSTATUS_NSNID, AUTH_ENABLED))
#define ETR_ADDRESS_MASK REG_FIELD(39, 0)

#define CHUNK_SIZE 1024

static void tmc_set_running(Tmc *tmc, bool running)
{
    unsigned route =
        tmc->state.mode == MODE_CIRCULAR_BUFFER ? CS_ROUTE_CAPTURE : 1;

    tmc->state.running = running;
    __atomic_store_n(&tmc->route, running ? route : 0, __ATOMIC_RELAXED);
}

static void tmc_store(Tmc *tmc, const uint8_t *frames, size_t size)
{
    if (!tmc_buffer_store(tmc, frames, size)) {
        tmc->state.memory_error = true;
        tmc_set_running(tmc, false);
    } else if (tmc->tap) {
        tmc->tap(tmc->tap_opaque, frames, size);
    }
}

static unsigned tmc_route(CsComponent *c, G_GNUC_UNUSED unsigned port,
                          G_GNUC_UNUSED uint8_t id)
{
    return __atomic_load_n(&((Tmc *)c)->route, __ATOMIC_RELAXED);
}

static void tmc_capture(CsComponent *c, uint8_t id, const uint8_t *data,
                        size_t length)
{
    Tmc *tmc = (Tmc *)c;
    uint8_t frames[FORMATTED_SIZE(CHUNK_SIZE)];

    pthread_mutex_lock(&tmc->lock);
    while (length > 0 && tmc->route == CS_ROUTE_CAPTURE) {
        size_t part = MIN(length, CHUNK_SIZE);

        tmc_store(tmc, frames,
                  formatter_put(&tmc->state.formatter, id, data, part, frames));
        data += part;
        length -= part;
    }
    pthread_mutex_unlock(&tmc->lock);
}

static void tmc_start(Tmc *tmc)
{
    TmcState *s = &tmc->state;
    bool is_fifo = s->mode == MODE_HARDWARE_FIFO && tmc->kind == TMC_ETF;

    if (s->mode != MODE_CIRCULAR_BUFFER && !is_fifo) {
        cs_guest_error(&tmc->component, "MODE: this TMC has no mode %u",
                       s->mode);
        return;
    }
    if (!(s->ffcr & (FFCR_ENFT | FFCR_ENTI))) {
        cs_guest_error(&tmc->component,
                       "FFCR: the formatter cannot be bypassed");
    }
    s->formatter = (Formatter){0};
    s->peak_level = 0;
    s->memory_error = !tmc_buffer_start(tmc);
    tmc_set_running(tmc, !s->memory_error);
}

/* Call before the level can fall, and before the TMC is Disabled. */
static void tmc_latch_level(Tmc *tmc)
{
    TmcState *s = &tmc->state;

    if (s->ctl) {
        s->peak_level = MAX(s->peak_level, tmc_buffer_level(tmc));
    }
}

/*
 * The manual allows programming and a start only while Disabled. Linux does
 * both while Stopped, after an AUX pause, so a write of 1 then starts afresh.
 */
static void tmc_write_ctl(Tmc *tmc, uint32_t value)
{
    tmc_latch_level(tmc);
    tmc->state.ctl = value & CTL_TRACECAPTEN;
    if (!tmc->state.ctl) {
        tmc_set_running(tmc, false);
    } else if (!tmc->state.running) {
        tmc_start(tmc);
    }
}

static void tmc_write_ffcr(Tmc *tmc, uint32_t value)
{
    uint8_t frame[FRAME_SIZE];

    tmc->state.ffcr = value & ~FFCR_FLUSHMAN;
    if (tmc->state.running && (value & FFCR_FLUSHMAN)) {
        tmc_store(tmc, frame, formatter_flush(&tmc->state.formatter, frame));
        if (value & FFCR_STOPONFL) {
            tmc_set_running(tmc, false);
        }
    }
}

/* Set half of a pointer, which stays aligned and within the TMC's reach. */
static void tmc_write_pointer(Tmc *tmc, uint64_t *pointer, unsigned shift,
                              uint32_t value)
{
    uint64_t reach =
        tmc->kind == TMC_ETR ? ETR_ADDRESS_MASK : tmc->ram_size - 1;

    tmc_latch_level(tmc);
    *pointer &= ~((uint64_t)UINT32_MAX << shift);
    *pointer |= (uint64_t)value << shift;
    *pointer &= reach & ~(uint64_t)(FRAME_SIZE - 1);
    tmc->state.lap_unread = false;
}

/* The name of a register that must not change during a capture, or NULL. */
static const char *tmc_setup_register(const Tmc *tmc, uint32_t offset)
{
    bool is_etr = tmc->kind == TMC_ETR;

    switch (offset) {
    case MODE:
        return "MODE";
    case RRP:
    case RRPHI:
        return "RRP";
    case RWP:
    case RWPHI:
        return "RWP";
    case RSZ:
        return is_etr ? "RSZ" : NULL;
    case AXICTL:
        return is_etr ? "AXICTL" : NULL;
    case DBALO:
    case DBAHI:
        return is_etr ? "DBA" : NULL;
    default:
        return NULL;
    }
}

static void tmc_write_setup(Tmc *tmc, uint32_t offset, uint32_t value)
{
    TmcState *s = &tmc->state;

    switch (offset) {
    case MODE:
        s->mode = value & MODE_MODE;
        break;
    case RSZ:
        s->rsz = value & RSZ_RSZ;
        break;
    case AXICTL:
        s->axictl = value;
        break;
    case RRP:
    case RRPHI:
        tmc_write_pointer(tmc, &s->rrp, offset == RRPHI ? 32 : 0, value);
        break;
    case RWP:
    case RWPHI:
        tmc_write_pointer(tmc, &s->rwp, offset == RWPHI ? 32 : 0, value);
        break;
    default:
        tmc_write_pointer(tmc, &s->dba, offset == DBAHI ? 32 : 0, value);
    }
}

static bool tmc_write_locked(Tmc *tmc, uint32_t offset, uint32_t value)
{
    const char *setup = tmc_setup_register(tmc, offset);

    if (setup && tmc->state.running) {
        cs_guest_error(&tmc->component,
                       "%s: written while the TMC is running; ignored", setup);
    } else if (setup) {
        tmc_write_setup(tmc, offset, value);
    } else if (offset == CTL) {
        tmc_write_ctl(tmc, value);
    } else if (offset == FFCR) {
        tmc_write_ffcr(tmc, value);
    } else if (offset == TRG) {
        tmc->state.trg = value;
    } else if (offset == BUFWM) {
        tmc->state.bufwm = value;
    } else if (offset == PSCR) {
        tmc->state.pscr = value;
    } else {
        return false;
    }
    return true;
}

static bool tmc_write(CsComponent *c, uint32_t offset, uint32_t value)
{
    Tmc *tmc = (Tmc *)c;
    bool exists;

    if (offset == FFCR && (value & FFCR_FLUSHMAN) && tmc_route(c, 0, 0)) {
        atb_flush(c);
    }
    pthread_mutex_lock(&tmc->lock);
    exists = tmc_write_locked(tmc, offset, value);
    pthread_mutex_unlock(&tmc->lock);
    if (offset == CTL && tmc_route(c, 0, 0)) {
        /* Sources that are running already must sync for the new capture. */
        atb_request_sync(c);
    }
    return exists;
}

static uint32_t tmc_read_latched_level(Tmc *tmc)
{
    uint32_t level;

    tmc_latch_level(tmc);
    level = tmc->state.peak_level;
    if (tmc->state.ctl) {
        tmc->state.peak_level = 0;
    }
    return level;
}

static uint32_t tmc_read_status(const TmcState *s)
{
    bool empty = s->ctl && s->rrp == s->rwp && !s->lap_unread;

    return (s->full ? STS_FULL : 0) | (empty ? STS_EMPTY : 0) |
           (s->running ? 0 : STS_TMCREADY | STS_FTEMPTY) |
           (s->memory_error ? STS_MEMERR : 0);
}

static uint32_t tmc_read_data(Tmc *tmc)
{
    if (tmc->kind == TMC_ETR || tmc->state.running) {
        cs_guest_error(&tmc->component,
                       "RRD: only a stopped ETF or ETB can be read");
        return TMC_RRD_EMPTY;
    }
    tmc_latch_level(tmc);
    return tmc_buffer_pop(tmc);
}

/* The register's value, or -1 if there is none. */
static int64_t tmc_read_locked(Tmc *tmc, uint32_t offset)
{
    const TmcState *s = &tmc->state;

    switch (offset) {
    case RSZ:
        return s->rsz;
    case STS:
        return tmc_read_status(s);
    case RRD:
        return tmc_read_data(tmc);
    case RRP:
        return (uint32_t)s->rrp;
    case RRPHI:
        return (uint32_t)(s->rrp >> 32);
    case RWP:
        return (uint32_t)s->rwp;
    case RWPHI:
        return (uint32_t)(s->rwp >> 32);
    case DBALO:
        return (uint32_t)s->dba;
    case DBAHI:
        return (uint32_t)(s->dba >> 32);
    case TRG:
        return s->trg;
    case CTL:
        return s->ctl;
    case MODE:
        return s->mode;
    case LBUFLEVEL:
        return tmc_read_latched_level(tmc);
    case CBUFLEVEL:
        return tmc_buffer_level(tmc);
    case BUFWM:
        return s->bufwm;
    case AXICTL:
        return s->axictl;
    case FFSR:
        return s->running ? 0 : FFSR_FTSTOPPED;
    case FFCR:
        return s->ffcr;
    case PSCR:
        return s->pscr;
    default:
        return -1;
    }
}

static bool tmc_read(CsComponent *c, uint32_t offset, uint32_t *value)
{
    Tmc *tmc = (Tmc *)c;
    int64_t result;

    pthread_mutex_lock(&tmc->lock);
    result = tmc_read_locked(tmc, offset);
    pthread_mutex_unlock(&tmc->lock);
    *value = MAX(result, 0);
    return result >= 0;
}

static void tmc_reset(CsComponent *c)
{
    Tmc *tmc = (Tmc *)c;

    pthread_mutex_lock(&tmc->lock);
    tmc->state = (TmcState){.rsz = tmc->ram_size / 4};
    tmc_set_running(tmc, false);
    pthread_mutex_unlock(&tmc->lock);
}

bool tmc_state_loaded(Tmc *tmc)
{
    const TmcState *s = &tmc->state;
    bool fits_ram = s->rsz == tmc->ram_size / 4 && s->dba == 0 &&
                    s->rwp < tmc->ram_size && s->rrp < tmc->ram_size &&
                    s->rrp % 4 == 0;

    if (s->formatter.used >= FRAME_SIZE - 1 ||
        (tmc->kind != TMC_ETR && !fits_ram)) {
        return false;
    }
    tmc_set_running(tmc, s->running);
    return true;
}

static void tmc_init(Tmc *tmc, TmcKind kind)
{
    static const CsOps ops = {
        .read = tmc_read,
        .write = tmc_write,
        .reset = tmc_reset,
        .route = tmc_route,
        .capture = tmc_capture,
    };

    tmc->kind = kind;
    tmc->component.ops = &ops;
    tmc->component.identity = (CsIdentity){
        .pid = CS_ARM_PART(TMC_PART),
        .devtype = kind == TMC_ETF ? DEVTYPE_LINK_FIFO : DEVTYPE_SINK_BUFFER,
        .devid = REG_PUT(DEVID_MEMWIDTH, MEMWIDTH_64_BITS) |
                 REG_PUT(DEVID_CONFIGTYPE, kind),
        .authstatus = kind == TMC_ETR ? AUTHSTATUS_NON_SECURE : 0,
    };
    pthread_mutex_init(&tmc->lock, NULL);
}

void tmc_init_embedded(Tmc *tmc, TmcKind kind, uint32_t ram_size)
{
    tmc_init(tmc, kind);
    tmc->ram = g_malloc0(ram_size);
    tmc->ram_size = ram_size;
}

void tmc_init_etr(Tmc *tmc, const TmcBus *bus)
{
    tmc_init(tmc, TMC_ETR);
    tmc->bus = bus;
}

void tmc_destroy(Tmc *tmc)
{
    pthread_mutex_destroy(&tmc->lock);
    g_free(tmc->ram);
}
