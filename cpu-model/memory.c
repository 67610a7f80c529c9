/*
 * What a miss of the caches costs.
 *
 * SPDX-License-Identifier: GPL-2.0-or-later
 */
#include "cpu-model/memory.h"

#include <string.h>

#include "cpu-model/timing.h"

#define NO_LINE UINT64_MAX

void memory_init(Memory *m, const CoreTiming *core)
{
    g_assert(core->fill_buffers <= CORE_MAX_FILL_BUFFERS);
    cache_create(&m->l1, core->size[TIMING_L1D] / LINE_BYTES);
    cache_create(&m->l2, core->size[TIMING_L2] / LINE_BYTES);
    llc_join(&m->member, core->size[TIMING_LLC] / LINE_BYTES, &m->l1, &m->l2);
}

void memory_destroy(Memory *m)
{
    llc_leave(&m->member);
    cache_destroy(&m->l1);
    cache_destroy(&m->l2);
}

void memory_reset(Memory *m)
{
    cache_clear(&m->l1);
    cache_clear(&m->l2);
    llc_reset(&m->member);
    memset(m->known, 0xff, sizeof(m->known));
    memset(m->misses, 0, sizeof(m->misses));
    memset(&m->stores, 0, sizeof(m->stores));
}

static void memory_forget(Memory *m, uint64_t line)
{
    KnownLine *known = &m->known[line % KNOWN_LINES];

    known->key |= -(uint64_t)(known->key / 2 == line);
}

static void memory_add_to_l2(Timing *t, uint64_t line, uint64_t marks)
{
    uint64_t replaced = cache_add(&t->memory.l2, line, marks);

    t->counts[replaced & CACHE_DIRTY ? SIGNAL_L2_WRITE_BACKS
                                     : SIGNAL_L2_DROPS] +=
        replaced != CACHE_VACANT;
}

static void memory_add_to_l1(Timing *t, uint64_t line, uint64_t marks)
{
    Memory *m = &t->memory;
    uint64_t replaced = cache_add(&m->l1, line, marks), *below;

    memory_forget(m, replaced & CACHE_KEY);
    if (replaced & CACHE_DIRTY) {
        t->counts[SIGNAL_L1_WRITE_BACKS]++;
        below = cache_find(&m->l2, replaced & CACHE_KEY);
        if (below) {
            cache_put(below, replaced);
        } else {
            t->counts[SIGNAL_L2_WRITE_BACKS]++;
        }
    }
}

/*
 * Get @line from the second level or beyond, and say in @cost where it was.
 * Returns CACHE_WRITABLE or 0.
 */
static uint64_t memory_request(Timing *t, const Access *access, uint64_t line,
                               AccessCost *cost)
{
    Memory *m = &t->memory;
    uint64_t *way = cache_find(&m->l2, line);
    bool writable = way && *way & CACHE_WRITABLE;
    bool follows = stream_follows(&m->misses[access->kind == ACCESS_FETCH],
                                  access->address >> LINE_BITS);

    cost->source = SOURCE_L2;
    if (!way || (access->writes && !writable)) {
        cost->source = llc_request(&m->member, line, access->writes, &writable);
        if (way) {
            cache_put(way, *way | CACHE_WRITABLE);
        } else {
            memory_add_to_l2(t, line, writable ? CACHE_WRITABLE : 0);
        }
    }
    cost->prefetched = follows && cost->source != SOURCE_SNOOP_HITM &&
                       (cost->source != SOURCE_SNOOP_HIT || !access->writes);
    cost->latency = cost->prefetched ? t->core.prefetched_latency
                                     : t->core.latency[cost->source];
    t->counts[memory_request_signal(access->kind, cost->source)]++;
    return writable ? CACHE_WRITABLE : 0;
}

/*
 * Misses come in the program's order and not in that of time. So take the
 * buffer that is free just before @start, which leaves the others to misses
 * that can start sooner. If none is free, take the one that is free first.
 */
static uint64_t *memory_choose_buffer(Timing *t, uint64_t start)
{
    Memory *m = &t->memory;
    uint64_t best = UINT64_MAX;

    if (m->buffers_free[m->latest_buffer] <= start) {
        return &m->buffers_free[m->latest_buffer];
    }
    for (size_t i = 0; i < t->core.fill_buffers; i++) {
        uint64_t time = m->buffers_free[i];
        uint64_t misfit = time <= start ? start - time : INT64_MAX / 64 + time;

        best = MIN(best, misfit * CORE_MAX_FILL_BUFFERS + i);
    }
    m->latest_buffer = best % CORE_MAX_FILL_BUFFERS;
    return &m->buffers_free[m->latest_buffer];
}

static void memory_mark_miss(Timeline *timeline, const Access *access,
                             AccessSource source, uint64_t start,
                             uint64_t asked, uint64_t filled)
{
    if (access->kind != ACCESS_PREFETCH) {
        timeline_mark(timeline, GAUGE_BUFFER_WAITS, start, asked);
    }
    if (access->kind == ACCESS_LOAD) {
        timeline_mark(timeline, GAUGE_FILLS, asked, filled);
    }
    if (source == SOURCE_L2) {
        return;
    }
    timeline_mark(timeline, access->writes ? GAUGE_RFOS : GAUGE_DATA_READS,
                  asked, filled);
    if (access->kind == ACCESS_LOAD) {
        timeline_mark(timeline, GAUGE_DEMAND_READS, asked, filled);
    }
}

/* Returns when the request leaves, and sets when its line is @filled. */
static uint64_t memory_time_miss(Timing *t, const Access *access,
                                 const AccessCost *cost, uint64_t start,
                                 uint64_t *filled)
{
    Memory *m = &t->memory;
    uint64_t *buffer = memory_choose_buffer(t, start);
    uint64_t asked = later(start, *buffer);

    *filled = asked + ticks(cost->latency);
    if (cost->source == SOURCE_MEMORY) {
        m->bus_free =
            later(m->bus_free, access->issue) + ticks(t->core.memory_pace);
        *filled = later(*filled, m->bus_free);
    }
    *buffer = *filled;
    m->filled = later(m->filled, *filled);
    if (t->timeline.wanted) {
        memory_mark_miss(&t->timeline, access, cost->source, start, asked,
                         *filled);
    }
    return asked;
}

/* The first level lacks @line, or has it in @way but may not write to it. */
static uint64_t memory_miss(Timing *t, const Access *access, uint64_t line,
                            uint64_t *way, uint64_t start)
{
    Memory *m = &t->memory;
    AccessCost cost;
    uint64_t marks = memory_request(t, access, line, &cost), filled;
    const LostLine *lost = &m->lost[line % LOST_LINES];
    uint64_t earliest = lost->line == line ? later(start, lost->time) : start;
    uint64_t asked = memory_time_miss(t, access, &cost, earliest, &filled);
    uint64_t arrival = filled - ticks(t->core.latency[SOURCE_L1]);

    if (access->kind == ACCESS_STORE) {
        marks |= CACHE_DIRTY;
        m->stored = later(m->stored, filled);
    }
    if (way) {
        cache_put(way, line | marks);
    } else {
        memory_add_to_l1(t, line, marks);
        m->known[line % KNOWN_LINES].arrival = arrival;
        m->known_by_prefetch[line % KNOWN_LINES] =
            access->kind == ACCESS_PREFETCH;
    }
    m->known[line % KNOWN_LINES].key = 2 * line + !!(marks & CACHE_DIRTY);
    if (cost.source >= m->last.source) {
        m->last.source = cost.source;
        m->last.prefetched = cost.prefetched;
    }
    return access->kind == ACCESS_LOAD ? arrival : asked;
}

static uint64_t memory_reach_line(Timing *t, const Access *access,
                                  uint64_t line, uint64_t start)
{
    Memory *m = &t->memory;
    KnownLine *known = &m->known[line % KNOWN_LINES];
    bool stores = access->kind == ACCESS_STORE;
    uint64_t *way;

    if (known->key / 2 != line) {
        *known = (KnownLine){NO_LINE, 0};
    }
    if (known->key == NO_LINE || (access->writes && known->key % 2 == 0)) {
        way = cache_find(&m->l1, line);
        if (stores && !(way && *way & CACHE_DIRTY) &&
            cache_find(&t->frontend.l1, line)) {
            llc_post(&m->member, line, LETTER_STALE);
        }
        if (!way || (access->writes && !(*way & CACHE_WRITABLE))) {
            return memory_miss(t, access, line, way, start);
        }
        cache_put(way, *way | (stores ? CACHE_DIRTY : 0));
        known->key = 2 * line + !!(*way & CACHE_DIRTY);
    }
    if (known->arrival > m->last.arrival) {
        m->last.arrival = known->arrival;
        m->last.awaits_prefetch = m->known_by_prefetch[line % KNOWN_LINES];
    }
    return start;
}

static uint64_t memory_access_part(Timing *t, const Access *access)
{
    AccessCost *last = &t->memory.last;
    Translation translation;
    uint64_t start;

    if (!tlbs_translate(t, access->kind, access->address, access->start,
                        &translation)) {
        return access->start;
    }
    start = access->start + ticks(translation.cycles);
    last->translated = later(last->translated, start);
    last->walked |= translation.walked;
    return memory_reach_line(t, access, translation.physical >> LINE_BITS,
                             start);
}

uint64_t memory_access(Timing *t, const Access *access)
{
    uint64_t end = access->address + access->last_byte, done;

    t->memory.last = (AccessCost){.translated = access->start};
    done = memory_access_part(t, access);
    if ((end ^ access->address) >> LINE_BITS) {
        Access rest = *access;

        rest.address = end;
        rest.start += ticks(1);
        done = later(done, memory_access_part(t, &rest));
    }
    return done;
}

AccessCost memory_fetch(Timing *t, uint64_t address, uint64_t line,
                        uint64_t start)
{
    Access access = {.address = address, .kind = ACCESS_FETCH};
    uint64_t *data = cache_find(&t->memory.l1, line);
    AccessCost cost = {0};

    /* The next store to this line must not pass unseen. */
    if (data) {
        cache_put(data, *data & ~CACHE_DIRTY);
        memory_forget(&t->memory, line);
    }
    memory_request(t, &access, line, &cost);
    if (cost.source != SOURCE_L2) {
        timeline_mark(&t->timeline, GAUGE_CODE_READS, start,
                      start + ticks(cost.latency - t->core.latency[SOURCE_L1]));
    }
    return cost;
}

static void memory_drop(Timing *t, uint64_t line)
{
    uint64_t l1 = cache_evict(&t->memory.l1, line);
    uint64_t l2 = cache_evict(&t->memory.l2, line);

    t->counts[SIGNAL_L1_INVALIDATIONS] += l1 != CACHE_VACANT;
    t->counts[SIGNAL_L2_INVALIDATIONS] += l2 != CACHE_VACANT;
    t->counts[SIGNAL_L1_CLEANS] += !!(l1 & CACHE_DIRTY);
    t->counts[SIGNAL_L2_CLEANS] += !!((l1 | l2) & CACHE_DIRTY);
    memory_forget(&t->memory, line);
    frontend_drop(&t->frontend, line);
}

static bool memory_clean(Cache *cache, uint64_t line)
{
    uint64_t *way = cache_find(cache, line);
    bool dirty = way && *way & CACHE_DIRTY;

    if (way) {
        cache_put(way, line);
    }
    return dirty;
}

static void memory_share(Timing *t, uint64_t line)
{
    bool l1 = memory_clean(&t->memory.l1, line);
    bool l2 = memory_clean(&t->memory.l2, line);

    t->counts[SIGNAL_L1_CLEANS] += l1;
    t->counts[SIGNAL_L2_CLEANS] += l1 || l2;
    memory_forget(&t->memory, line);
}

void memory_flush(Timing *t, uint64_t address)
{
    Mapping mapping;

    if (t->tlbs.map(t, address, false, &mapping)) {
        uint64_t line = (Letter){.line = mapping.physical >> LINE_BITS}.line;

        memory_drop(t, line);
        llc_flush(&t->memory.member, line);
    }
}

/* @signal is for a clean line, and the one after it for a dirty one. */
static void memory_count_snoop(Timing *t, uint64_t line, Signal signal)
{
    const uint64_t *l1 = cache_find(&t->memory.l1, line);
    const uint64_t *l2 = cache_find(&t->memory.l2, line);
    bool dirty = (l1 && *l1 & CACHE_DIRTY) || (l2 && *l2 & CACHE_DIRTY);

    t->counts[l1 || l2 ? signal + dirty : SIGNAL_SNOOPS_MISSED]++;
}

bool memory_read_mail(Timing *t)
{
    const GArray *mail = llc_take_mail(&t->memory.member);
    bool stale = false;

    for (guint i = 0; i < mail->len; i++) {
        Letter letter = g_array_index(mail, Letter, i);

        t->memory.lost[letter.line % LOST_LINES] =
            (LostLine){letter.line, t->pipeline.clock};
        if (letter.kind == LETTER_DROP) {
            memory_count_snoop(t, letter.line, SIGNAL_SNOOPS_DROPPED);
            memory_drop(t, letter.line);
        } else if (letter.kind == LETTER_SHARE) {
            memory_count_snoop(t, letter.line, SIGNAL_SNOOPS_SHARED);
            memory_share(t, letter.line);
        } else {
            frontend_drop(&t->frontend, letter.line);
            stale = true;
        }
    }
    return stale;
}
