/*
 * A CPU's own data cache and second level, its fill buffers, its prefetcher and
 * its recent stores. The caches hold physical lines.
 *
 * A time that is given for a load is when it can start as if it hit.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#ifndef CPU_MODEL_MEMORY_H
#define CPU_MODEL_MEMORY_H

#include "cpu-model/llc.h"
#include "cpu-model/stream.h"
#include "cpu-model/tlb.h"

#define KNOWN_LINES 2048
#define RECENT_STORES 256
#define LOST_LINES 64

/* Some of the lines in the data cache, by their low bits, as for KnownPages. */
typedef struct KnownLine {
    uint64_t key;     /* twice the line, and 1 if it is dirty */
    uint64_t arrival; /* it may be on its way still */
} KnownLine;

/* By a hash of the address, the latest store to each. */
typedef struct RecentStores {
    uint64_t addresses[RECENT_STORES];
    uint64_t times[RECENT_STORES]; /* when its data is there */
    uint8_t last_bytes[RECENT_STORES];
} RecentStores;

/*
 * A line that another CPU has asked for, and when. Issue runs ahead of that
 * time, but a request for the line cannot: it would have been served too soon.
 */
typedef struct LostLine {
    uint64_t line, time;
} LostLine;

/* What became of an access. Of one that is split, the worse of its halves. */
typedef struct AccessCost {
    uint64_t translated;
    uint64_t arrival; /* of a line that something else had asked for */
    uint32_t latency; /* of a load, in cycles */
    AccessSource source;
    bool prefetched; /* by the prefetcher */
    bool awaits_prefetch;
    bool pending; /* it had to wait for .arrival */
    bool blocked;
    bool walked;
} AccessCost;

typedef struct Memory {
    RecentStores stores;
    KnownLine known[KNOWN_LINES];
    bool known_by_prefetch[KNOWN_LINES];
    AccessCost last;
    uint64_t stored;   /* when all stores so far have their lines */
    uint64_t filled;   /* when all misses so far have theirs */
    uint64_t bus_free; /* when memory can send another line */
    uint64_t buffers_free[CORE_MAX_FILL_BUFFERS];
    size_t latest_buffer;
    LostLine lost[LOST_LINES]; /* by their low bits */
    Cache l1, l2;
    MissHistory misses[2]; /* data, code */
    LlcMember member;
} Memory;

void memory_init(Memory *m, const CoreTiming *core);
void memory_destroy(Memory *m);
void memory_reset(Memory *m);

typedef struct Access {
    uint64_t address;
    uint64_t issue, start;
    AccessKind kind;
    unsigned last_byte;
    bool writes; /* it needs the line to itself */
} Access;

/*
 * Make a data access, and describe it in Memory.last. Returns when a load has
 * the lines that it missed, and when any other access has asked for them.
 */
uint64_t memory_access(Timing *t, const Access *access);

/* The first level of code misses @line, which is at the virtual @address. */
AccessCost memory_fetch(Timing *t, uint64_t address, uint64_t line,
                        uint64_t start);

/* Drop the line at @address from every cache of every CPU. */
void memory_flush(Timing *t, uint64_t address);

/* Do as the letters ask. Returns whether the CPU has stored to cached code. */
bool memory_read_mail(Timing *t);

/*
 * The entry of the line at @physical. @unknown becomes nonzero unless the
 * access lies in that line, and would hit and change nothing.
 */
static inline const KnownLine *memory_known(const Memory *m, uint64_t physical,
                                            unsigned last_byte, bool stores,
                                            uint64_t *unknown)
{
    const KnownLine *known = &m->known[(physical >> LINE_BITS) % KNOWN_LINES];
    uint64_t line = (physical + last_byte) >> LINE_BITS;

    *unknown |= stores ? known->key ^ (2 * line + 1) : known->key / 2 ^ line;
    return known;
}

static inline Signal memory_request_signal(AccessKind kind, AccessSource source)
{
    return SIGNAL_LOAD_L2 + kind * (ACCESS_SOURCES - 1) + (source - SOURCE_L2);
}

/* The bytes of a word each have their own place. */
static inline size_t memory_store_place(uint64_t address)
{
    return (address >> 2 ^ address << 6) % RECENT_STORES;
}

#endif
