/*
 * A TMC writes frames at RWP, and wraps at the end of its buffer. With
 * scatter-gather, an ETR takes its pages from a table in memory. Each entry of
 * the table is a page, the last page, or a link to more of the table.
 *
 * Here the buffer is a cycle of extents: one for embedded RAM or a flat buffer,
 * and one for each page under scatter-gather. RWP moves on as soon as it
 * reaches an extent's end, so it always points at where the next frame will go.
 *
 * CoreSight Trace Memory Controller Technical Reference Manual (DDI 0461):
 * "Scatter-gather".
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "hw-coresight/tmc-buffer.h"

#include <inttypes.h>
#include <string.h>

#define AXICTL_SCATTERGATHERMODE REG_BIT(7)

#define SG_PAGE_SIZE 4096
#define SG_ENTRY_TYPE REG_FIELD(1, 0)
#define SG_ENTRY_PAGE REG_FIELD(31, 4)
enum {
    SG_INVALID,
    SG_LAST,
    SG_NORMAL,
    SG_LINK
};

/* A table has one link for each page of entries: more in a row is a loop. */
#define SG_MAX_LINKS 16

static bool tmc_buffer_is_scattered(const Tmc *tmc)
{
    return tmc->kind == TMC_ETR &&
           (tmc->state.axictl & AXICTL_SCATTERGATHERMODE);
}

static uint64_t tmc_buffer_flat_size(const Tmc *tmc)
{
    return tmc->state.rsz * UINT64_C(4) / FRAME_SIZE * FRAME_SIZE;
}

/* The bytes from RWP to the end of its extent. */
static uint64_t tmc_buffer_room(const Tmc *tmc)
{
    const TmcState *s = &tmc->state;

    if (tmc_buffer_is_scattered(tmc)) {
        return SG_PAGE_SIZE - s->rwp % SG_PAGE_SIZE;
    }
    return s->dba + tmc_buffer_flat_size(tmc) - s->rwp;
}

static bool tmc_buffer_next_page(Tmc *tmc)
{
    TmcState *s = &tmc->state;

    for (unsigned links = 0; links <= SG_MAX_LINKS; links++) {
        uint32_t entry;
        uint64_t target;

        if (!tmc->bus->read(s->next_entry, &entry, sizeof(entry))) {
            cs_guest_error(&tmc->component,
                           "DBA: the scatter-gather table at 0x%" PRIx64
                           " is not in RAM",
                           s->next_entry);
            return false;
        }
        entry = GUINT32_FROM_LE(entry);
        target = REG_GET(entry, SG_ENTRY_PAGE) * SG_PAGE_SIZE;
        switch (entry & SG_ENTRY_TYPE) {
        case SG_INVALID:
            cs_guest_error(&tmc->component,
                           "DBA: the scatter-gather entry at 0x%" PRIx64
                           " has no type",
                           s->next_entry);
            return false;
        case SG_LINK:
            s->next_entry = target;
            break;
        default:
            s->last_page = (entry & SG_ENTRY_TYPE) == SG_LAST;
            s->next_entry += sizeof(entry);
            s->rwp = target;
            return true;
        }
    }
    cs_guest_error(&tmc->component,
                   "DBA: the scatter-gather links at 0x%" PRIx64 " form a loop",
                   s->next_entry);
    return false;
}

static bool tmc_buffer_rewind(Tmc *tmc)
{
    tmc->state.rwp = tmc->state.next_entry = tmc->state.dba;
    return !tmc_buffer_is_scattered(tmc) || tmc_buffer_next_page(tmc);
}

static bool tmc_buffer_next_extent(Tmc *tmc)
{
    if (tmc_buffer_is_scattered(tmc) && !tmc->state.last_page) {
        return tmc_buffer_next_page(tmc);
    }
    tmc->state.full = true;
    return tmc_buffer_rewind(tmc);
}

bool tmc_buffer_start(Tmc *tmc)
{
    TmcState *s = &tmc->state;
    bool started;

    s->full = s->lap_unread = false;
    s->rrp = s->rwp;
    if (!tmc_buffer_is_scattered(tmc) && tmc_buffer_flat_size(tmc) == 0) {
        cs_guest_error(&tmc->component,
                       "RSZ: a buffer of %u words cannot hold a frame", s->rsz);
        return false;
    }
    started = tmc_buffer_rewind(tmc);
    s->rrp = s->rwp;
    return started;
}

static bool tmc_buffer_write(Tmc *tmc, const uint8_t *data, size_t size)
{
    uint64_t rwp = tmc->state.rwp;

    if (tmc->kind != TMC_ETR) {
        memcpy(tmc->ram + rwp, data, size);
    } else if (!tmc->bus->write(rwp, data, size)) {
        cs_guest_error(&tmc->component,
                       "RWP: the buffer at 0x%" PRIx64 " is not in RAM", rwp);
        return false;
    }
    return true;
}

bool tmc_buffer_store(Tmc *tmc, const uint8_t *frames, size_t size)
{
    TmcState *s = &tmc->state;

    while (size > 0) {
        uint64_t left = tmc_buffer_room(tmc);
        size_t part = MIN(size, left);

        if (!tmc_buffer_write(tmc, frames, part)) {
            return false;
        }
        frames += part;
        size -= part;
        if (part < left) {
            s->rwp += part;
        } else if (!tmc_buffer_next_extent(tmc)) {
            return false;
        }
    }
    if (s->full) {
        s->rrp = s->rwp;
        s->lap_unread = true;
    }
    return true;
}

uint32_t tmc_buffer_level(const Tmc *tmc)
{
    const TmcState *s = &tmc->state;
    uint64_t size = tmc_buffer_flat_size(tmc);

    if (tmc_buffer_is_scattered(tmc) || !size) {
        return 0;
    }
    return (s->lap_unread ? size : (s->rwp + size - s->rrp) % size) / 4;
}

uint32_t tmc_buffer_pop(Tmc *tmc)
{
    TmcState *s = &tmc->state;
    uint32_t word;

    if (tmc_buffer_level(tmc) == 0) {
        return TMC_RRD_EMPTY;
    }
    memcpy(&word, tmc->ram + s->rrp, sizeof(word));
    s->rrp = (s->rrp + sizeof(word)) % tmc->ram_size;
    s->lap_unread = false;
    return GUINT32_FROM_LE(word);
}
